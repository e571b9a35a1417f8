import math
import textwrap

import cupy as xp
from cupy import RawKernel as Kernel


def above_its_kernel(x, n):
    scale((n // 256,), (256,), (x, xp.int32(n)))  # // expect: grid-too-small


scale = Kernel(textwrap.dedent("""\
    extern "C" __global__ void scale(float *x, int n) {  // a comment
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) x[i] *= FACTOR;
    }"""), name="scale", options=("-DFACTOR=2",))
THREADS = 256
changing = 2048
changing = 128


def floor(x):
    n = x.size
    scale((n // THREADS,), (THREADS,), (x, xp.int32(n)))  # // expect: grid-too-small


def truncated(x):
    scale((int(len(x) / 256),), (256,), (x, x.shape[0]))  # // expect: grid-too-small


def ceil_of_floor(x, n):
    scale((math.ceil(n // 256),), (256,), (x, n))  # // expect: grid-too-small


def cdiv(a, b):
    return -(-a // b)


def rounded_up(x, n):
    if n == 0:
        return
    scale((cdiv(n, 256),), (256,), (x, n))  # // block: 256
    scale((math.ceil(n / 256),), (256,), (x, n))
    scale(((n - 1) // 256 + 1,), (256,), (x, n))
    scale((max(1, (n + 255) // 256),), (256,), (x, n))
    scale(grid=(n // 256 + (1 if n % 256 else 0),), block=(256,), args=(x, n))


def asserted(x, n):
    assert n % 256 == 0, "whole blocks"
    scale((n // 256,), (256,), (x, n))


def raised(x, n):
    if n % THREADS:
        raise ValueError(n)
    scale((n // 256,), (256,), (x, n))


def checked_elsewhere(x, n, is_aligned):
    if is_aligned(n):
        scale((n // 256,), (256,), (x, n))


def topped_up(x, n):
    blocks, rest = divmod(n, 256)
    if rest != 0:
        blocks += 1
    scale((blocks,), (256,), (x, n))


def reassigned(x, n):
    scale((cdiv(n, changing),), (changing,), (x, n))  # // block: ?
    threads = 2048
    while threads > n:
        threads //= 2
    scale((cdiv(n, threads),), (threads,), (x, n))  # // block: ?


def in_a_loop(x, n):
    for threads in (256, 2048):
        scale((cdiv(n, threads),), (threads,), (x, n))  # // expect: invalid-launch


class Scaler:
    def run(self, x):
        rows, columns = x.shape
        grid, block = (rows * columns // self.threads,), (self.threads,)
        self.kernel(grid, block, (x, rows * columns))  # // expect: grid-too-small

    def __init__(self):
        self.kernel = scale
        self.threads = 128


def unknown_settings(x, y, n, settings, block, tuned):
    from config import SIZE

    scale((cdiv(n, settings["threads"]),), (settings["threads"],), (x, n))
    scale((cdiv(n, block[0]),), block, (x, n))
    scale((cdiv(n, tuned()),), (tuned(),), (x, n))
    scale((cdiv(n, tuned),), (settings.threads,), (x, n))
    scale((cdiv(n, tuned),), (256,), (x, n))
    scale((cdiv(n, 256),), (tuned,), (x, n))
    scale((cdiv(y.size, 256),), (256,), (x, x.size))
    scale(((n + SIZE - 1) // SIZE,), (SIZE,), (x, n))
    scale((n // SIZE,), (SIZE,), (x, n))  # // expect: grid-too-small
