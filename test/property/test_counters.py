"""The analysis counts the sectors and wavefronts that running the kernel gives."""

import random

import pytest
from generate import BLOCKS, SEEDS, arithmetic, lint, run_on_host

KERNELS = 150
ELEMENTS = {"char": 1, "short": 2, "float": 4, "double": 8, "float4": 16}


def kernel(chance, number):
    """Its space, its text for the linter, and its text for the host."""
    space = chance.choice(["global", "shared"])
    # How wider elements share a wavefront was measured, and test/index holds those figures.
    element = chance.choice(list(ELEMENTS)[: 3 if space == "shared" else None])
    index = arithmetic(chance, 3)
    if chance.random() < 0.4:
        index += f" + blockIdx.x * {chance.choice([1, 7, 64, 100, 256])}"
    trips = chance.choice([1, 1, 2, 4])
    index += f" + j * {chance.choice([1, 3, 32])}"
    guard = chance.choice(["true", "true", f"{arithmetic(chance, 2)} % 7 < 5"])
    block = ", ".join(map(str, chance.choice(BLOCKS)))
    pitch = chance.choice([5, 32, 33, 128])

    def text(parameter, declaration, access, argument, after):
        return f"""
__global__ void k{number}({parameter}int pitch) {{
  {declaration}
  const int tx = threadIdx.x, ty = threadIdx.y, tz = threadIdx.z;
  for (int j = 0; j < {trips}; ++j)
    if ({guard})
      {access};
}}
void run{number}({parameter}int) {{ k{number}<<<34, dim3({block})>>>({argument}{pitch}); {after} }}
"""

    array, tile = ("tile", f"__shared__ {element} tile[4096];") if space == "shared" else ("a", "")
    device = text(f"{element} *a, {element} v, ", tile, f"{array}[{index}] = v", "a, v, ", "")
    host = text("", "", f"touch({ELEMENTS[element]}L * ({index}), j)", "", "printCounts();")
    return space, device, host


@pytest.mark.parametrize("seed", SEEDS)
def test_counts_are_those_of_a_run(tmp_path, seed):
    chance = random.Random(seed)
    spaces, devices, hosts = zip(*(kernel(chance, n) for n in range(KERNELS)), strict=True)
    main = "int main() {" + "".join(f"run{n}(0);" for n in range(KERNELS)) + "}"
    counted = run_on_host(tmp_path, "".join(hosts) + main)
    launches = lint(tmp_path, "".join(devices))["launches"]

    wrong = []
    for space, text, line, launch in zip(spaces, devices, counted, launches, strict=True):
        field = "wavefronts_per_request" if space == "shared" else "sectors_per_request"
        real = float(line.split()[space == "shared"])
        # An access that no thread reaches has no figure, and counts 0 on the host.
        predicted = sum(access[field] or 0 for access in launch["accesses"])
        # Of many warps, blocks and iterations, the analysis takes a sample.
        if predicted != pytest.approx(real, rel=0.01):
            wrong.append(f"{predicted}, not {real}:{text}")
    assert not wrong, "\n".join(wrong)
