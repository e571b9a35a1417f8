"""Renaming variables, or moving an index into a helper, changes no finding and no figure."""

import random
import re

import pytest
from generate import BLOCKS, SEEDS, arithmetic, lint

KERNELS = 60
# A grid that is called `block` would be a hint that the two are swapped.
NAMES = {"tx": "row", "ty": "col", "tz": "lane", "pitch": "q", "x": "height", "y": "x", "n": "tid"}
NAMES |= {"tile": "buffer", "block": "shape", "grid": "cover", "data": "smem"}


def program(chance, number):
    """As written, and with the indices in helpers. Each statement keeps its line."""
    indices = [
        chance.choice(["y * n + x", "x * n + y", "x", "x * 4", f"x + {arithmetic(chance, 2)}"]),
        f"{arithmetic(chance, 2)} % 2048",
    ]
    guard = chance.choice(["if (x < n && y < n)", "if (x < n)", ""])
    block = ", ".join(map(str, chance.choice(BLOCKS)))
    rounding = chance.choice(["(n + block.x - 1) / block.x", "n / block.x"])
    size = chance.choice([4096, 5000])
    names = "tx, ty, tz, pitch, x, y, n"

    def text(helpers, first, second):
        return f"""{helpers}
__global__ void k{number}(float *data, int n, int pitch) {{
  __shared__ float tile[2048];
  const int tx = threadIdx.x, ty = threadIdx.y, tz = threadIdx.z;
  const int x = blockIdx.x * blockDim.x + tx, y = blockIdx.y * blockDim.y + ty;
  {guard}
    data[{first}] =
      tile[{second}];
}}
void run{number}(float *data) {{
  const int n = {size};
  const dim3 block({block}), grid({rounding}, (n + block.y - 1) / block.y);
  k{number}<<<grid, block>>>(data, n, 32);
}}
"""

    parameters = "int " + names.replace(", ", ", int ")
    helpers = "".join(
        f"__device__ int at{number}_{n}({parameters}) {{ return {index}; }} "
        for n, index in enumerate(indices)
    )
    return text("", *indices), text(helpers, *(f"at{number}_{n}({names})" for n in (0, 1)))


def essence(report):
    findings = {
        (f["kernel"] or "", f["line"], f["rule"], f["severity"]) for f in report["findings"]
    }
    figures = [
        [a.get("sectors_per_request", a.get("wavefronts_per_request")) for a in launch["accesses"]]
        for launch in report["launches"]
    ]
    return findings, figures


@pytest.mark.parametrize("seed", SEEDS)
def test_rewrites_change_nothing(tmp_path, seed):
    chance = random.Random(seed)
    programs = [program(chance, number) for number in range(KERNELS)]
    plain, with_helpers = map("".join, zip(*programs, strict=True))
    renamed = re.sub(r"(?<![.\w])\w+", lambda word: NAMES.get(word[0], word[0]), plain)

    findings, figures = essence(lint(tmp_path, plain))
    assert len({rule for _, _, rule, _ in findings}) >= 5
    for text in (renamed, with_helpers):
        again = essence(lint(tmp_path, text))
        assert again[0] == findings
        assert again[1] == figures
