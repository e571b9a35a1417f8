import cupy
import numpy as np
from pycuda import compiler

HEADER = """
#include <cuda_fp16.h>
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
"""

FIRST = HEADER + r"""
template <class T> __global__ void fill(T *x, int n) {
  int i = INDEX;
  if (i < n) x[i] = N;
}
"""
first = cupy.RawModule(code=FIRST, options=("-DN=1",), name_expressions=["fill<float>"])
n = 1000000
x = cupy.zeros(n)
first.get_function("fill<float>")((x.size // 256,), (256,), (x, n))  # // expect: grid-too-small

second = cupy.RawKernel(
    HEADER + 'extern "C" __global__ void fill(%(type)s *x) {\n'
    "  extern __shared__ float tile[]; // staged\n"
    "  tile[threadIdx.x] = x[INDEX];\n"
    "  __syncthreads();\n"
    "  x[INDEX] = tile[(threadIdx.x + 1) %% %(size)d];\n"
    "}" % {"type": "float", "size": 256},
    "fill",
)
second((4096,), (256,), (x,), shared_mem=256)  # // expect: shared-memory-overrun
second((4096,), (256,), (x,), shared_mem=256 * np.dtype(np.float32).itemsize)
second.max_dynamic_shared_size_bytes = 65536
second((4096,), (256,), (x,), shared_mem=65536)

third = compiler.SourceModule("""
#define N {0}
__global__ void clear({type} *x, int n) {{
  int i = blockIdx.x * N + threadIdx.x;
  if (i < n) x[i] = 0;
}}
""".format(256, type="float")).get_function("clear")
third.prepare("Pi")
third.prepared_call((n // 256, 1), (256, 1, 1), x, n)  # // expect: grid-too-small
third(x, np.int32(n), block=(256, 1, 1), grid=(n // 256 + 1, 1))

_lazy = None


def lazy():
    global _lazy
    if _lazy is None:
        _lazy = cupy.RawKernel('extern "C" __global__ void nothing() {}', "nothing")
    return _lazy


def run():
    lazy()((1024,), (64, 32), ())  # // expect: invalid-launch
