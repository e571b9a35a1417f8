// This folder stands in for the CUDA Toolkit's headers on a machine that has none. It declares
// what programs commonly use, with exact sizes and alignments and loose signatures.
#pragma once

#define __global__ __attribute__((global))
#define __forceinline__ inline
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(n)
#define CUDART_CB
#define CUDARTAPI
