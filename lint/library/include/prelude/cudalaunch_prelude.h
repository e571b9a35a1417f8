// What nvcc declares before the first line of every .cu file.
#pragma once

#define __CUDACC__ 1
#define __NVCC__ 1
#define __NV_NO_HOST_COMPILER_CHECK 1
// Clang has a built-in of this name that host code may not declare.
#define __syncthreads __syncthreads_all

#include <crt/host_defines.h>

// nvcc is far more lenient than Clang about which side may call what. So only __global__ keeps its
// meaning, and the other spaces become annotations.
#undef __host__
#undef __device__
#undef __shared__
#undef __constant__
#undef __managed__
#undef __grid_constant__
#undef __cluster_dims__
#undef __block_size__
#define __host__
#define __device__ __attribute__((annotate("device")))
#define __shared__ __attribute__((annotate("shared")))
#define __constant__ __attribute__((annotate("constant")))
#define __managed__ __attribute__((annotate("device"), annotate("managed")))
#define __grid_constant__
#define __cluster_dims__(...) __attribute__((annotate("cluster" __VA_OPT__(, ) __VA_ARGS__)))
#define __cudalaunch_items(...) __VA_ARGS__
#define __block_size__(block, ...)                                                                 \
  __attribute__((annotate("cluster"), annotate("block_size", __cudalaunch_items block)             \
                 __VA_OPT__(, annotate("block_cluster", __cudalaunch_items __VA_ARGS__))))

// A file's own include of one of these does nothing, so files that differ in no other includes
// share their precompiled headers.
#include <assert.h>
#include <cuda_runtime.h>
#include <cuda_runtime_api.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1

// Clang turns <<<...>>> into a call of this function.
extern "C" unsigned cudaConfigureCall(dim3 grid, dim3 block = 1, size_t shared = 0,
                                      void *stream = 0);

#include "cudalaunch_removed.h"
