"""A safe fix keeps every store: its address, its value, and how often it is made."""

import random

import pytest
from generate import SEEDS, lint, run_on_host

KERNELS = 50
BLOCKS = [(4, 64), (2, 32), (8, 32), (2, 6), (1, 128), (10, 10), (100, 1), (16, 1)]


def program(chance, number):
    """Most parts are the usual ones. Each of the others ties the kernel to its block."""

    def usually(usual, *others):
        return usual if chance.random() < 0.8 else chance.choice(others)

    bx, by = chance.choice(BLOCKS)
    w, h = (chance.choice([1024, 1000, 1280, chance.randrange(700, 1400)]) for _ in "wh")
    x = usually(
        "blockIdx.x * blockDim.x + threadIdx.x",
        f"blockIdx.x * {bx} + threadIdx.x",
        "threadIdx.x + blockDim.x * blockIdx.x + 1",
        "2 * blockIdx.x * blockDim.x + threadIdx.x",
    )
    guard = usually(
        "if (x < w && y < h)",
        "if (x >= w || y >= h) return;",
        "if (x < w)",
        "if (x <= w && y < h)",
        "if (x < w && y < h && threadIdx.x != 1)",
        "if (y < h) for (; x < w; x += gridDim.x * blockDim.x)",
        "",
    )
    value = usually("in[y * w + x] + 1", "in[y * w + x] + threadIdx.y", "blockIdx.x", "gridDim.x")
    grid = usually(
        "(w + block.x - 1) / block.x, (h + block.y - 1) / block.y",
        "w / block.x, h / block.y",
        "w / block.x + 1, (h - 1) / block.y + 1",
        f"(w + {bx - 1}) / {bx}, (h + {by - 1}) / {by}",
        f"{w // bx}, {h // by}",
    )
    return f"""
__global__ void k{number}(Array out, Array in, int w, int h) {{
  int x = {x}, y = blockIdx.y * blockDim.y + threadIdx.y;
  {guard}
    out[y * w + x] = {value};
}}
void run{number}(Array out, Array in) {{
  const int w = {w}, h = {h};
  dim3 block({bx}, {by});
  dim3 grid({grid});
  k{number}<<<grid, block>>>(out, in, w, h);
}}
// end"""


def stores(folder, text):
    calls = (
        f'storeSum = 0; run{n}({{}}, {{}}); printf("%lx\\n", storeSum);' for n in range(KERNELS)
    )
    on_host = text.replace("float *Array", "Recorded Array")
    return run_on_host(folder, on_host + "\nint main() {" + "".join(calls) + "}")


@pytest.mark.parametrize("seed", SEEDS)
def test_safe_fixes_keep_the_stores(tmp_path, seed):
    chance = random.Random(seed)
    text = "typedef float *Array;" + "".join(program(chance, n) for n in range(KERNELS))
    # The fixes for faults are there to change the stores.
    rules = "small-block,partial-warp,narrow-block,column-major-access,low-occupancy,small-grid"
    lint(tmp_path, text, "--fix", "--notes", f"--select={rules}")
    fixed = (tmp_path / "a.cu").read_text()

    pairs = list(zip(text.split("// end")[:-1], fixed.split("// end")[:-1], strict=True))
    assert KERNELS / 5 < sum(old != new for old, new in pairs) < KERNELS
    sums = zip(stores(tmp_path, text), stores(tmp_path, fixed), pairs, strict=True)
    broken = [old + new for before, after, (old, new) in sums if before != after]
    assert not broken, "\n".join(broken)
