// Stands in for ATen/cuda/DeviceUtils.cuh. Extensions that do not include it define these names.
#pragma once

#include "/<cudalaunch>/torch/cudalaunch_torch.h"

#define __SHUFFLE(name, builtIn)                                                                   \
  template <class T> T name(T value, int lane, int width = 32, unsigned mask = ~0u) {              \
    return builtIn(mask, at::opmath_type<T>(value), lane, width);                                  \
  }
__SHUFFLE(WARP_SHFL, __shfl_sync) __SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync)
__SHUFFLE(WARP_SHFL_UP, __shfl_up_sync) __SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync)
#undef __SHUFFLE
inline unsigned ACTIVE_MASK() { return __activemask(); }
inline unsigned WARP_BALLOT(int predicate, unsigned mask = ~0u) { return __ballot_sync(mask, predicate); }
