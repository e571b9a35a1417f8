// Stands in for PyTorch's headers, which take many seconds a file. An extension's launches sit
// inside its dispatch macros and take its tensors, so an empty header would lose most of them.
#pragma once

#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <memory>
#include <optional>
#include <sstream>
#include <stdint.h>
#include <string>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "/<cudalaunch>/torch/cudalaunch_scalars.h"
#include "/<cudalaunch>/torch/cudalaunch_tensor.h"
#include "/<cudalaunch>/torch/cudalaunch_dispatch.h"

namespace c10 {
struct intrusive_ptr_target {};
typedef intrusive_ptr_target CustomClassHolder;
template <class T> struct intrusive_ptr {
  T *target_;
  T *get() const { return target_; }
  T *operator->() const { return target_; }
  T &operator*() const { return *target_; }
  explicit operator bool() const { return target_; }
};
template <class T, class... A> intrusive_ptr<T> make_intrusive(A &&...);
template <class C> int64_t multiply_integers(const C &);
} // namespace c10

namespace c10::cuda {
struct CUDAStream {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  void synchronize() const;
};
struct CUDAGuard {
  template <class... A> CUDAGuard(A...);
  void set_device(Device), reset_device(Device), set_index(DeviceIndex);
};
typedef CUDAGuard OptionalCUDAGuard, CUDAStreamGuard, OptionalCUDAStreamGuard;
CUDAStream getCurrentCUDAStream(int = -1), getDefaultCUDAStream(int = -1);
CUDAStream getStreamFromPool(bool = false, int = -1);
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(int);
DeviceIndex current_device(), device_count();
void set_device(DeviceIndex);
cudaError_t SetDevice(DeviceIndex), MaybeSetDevice(DeviceIndex);
int warp_size();
} // namespace c10::cuda

namespace c10 {
typedef cuda::CUDAGuard DeviceGuard, OptionalDeviceGuard, StreamGuard;
}

namespace at {
template <class T> T ceil_div(T a, T b) { return (a + b - 1) / b; }
template <class T> T round_up(T a, T b) { return ceil_div(a, b) * b; }
template <class T> struct numeric_limits { static T lowest(), max(), lower_bound(), upper_bound(); };
typedef c10::cuda::CUDAGuard DeviceGuard, OptionalDeviceGuard;
struct PhiloxCudaState { uint64_t seed_, offset_; uint32_t offset_intragraph_; bool captured_; };

namespace cuda {
using namespace c10::cuda;
template <class T> T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }
struct CUDAEvent {
  template <class... A> void record(A...);
  template <class... A> void block(A...);
};
namespace detail {
bool canUse32BitIndexMath(const Tensor &, int64_t = 0);
template <class T, class I> struct TensorInfo {
  T *data;
  I sizes[25], strides[25];
  int dims;
  void reduceDim(int);
  int collapseDims(int = -1);
  bool isContiguous() const { return dims == 1 && strides[0] == 1; }
};
template <class T, class I> TensorInfo<T, I> getTensorInfo(const Tensor &);
template <class T, class I, int Rank> struct IndexToOffset {
  static I get(I index, const TensorInfo<T, I> &info) {
    I offset = 0;
    for (int axis = (Rank > 0 ? Rank : info.dims) - 1; axis > 0; index /= info.sizes[axis--])
      offset += index % info.sizes[axis] * info.strides[axis];
    return offset + index * info.strides[0];
  }
};
constexpr int CUDA_NUM_THREADS = 1024;
inline int GET_BLOCKS(int64_t n, int64_t threads = CUDA_NUM_THREADS) { return (n - 1) / threads + 1; }
} // namespace detail
} // namespace cuda
} // namespace at

namespace torch {
using namespace at;
}

template <class T, class U> T gpuAtomicAdd(T *, U);
template <class T, class U> void gpuAtomicAddNoReturn(T *, U);
template <class T, class U> T gpuAtomicMin(T *, U);
template <class T, class U> T gpuAtomicMax(T *, U);
c10::Half atomicAdd(c10::Half *, c10::Half);
c10::BFloat16 atomicAdd(c10::BFloat16 *, c10::BFloat16);

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 9
#define TORCH_CHECK(condition, ...) ((condition) ? void() : __builtin_trap())
#define TORCH_CHECK_ARG TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define LOG(severity) std::cerr
#define TORCH_WARN(...) void()
#define TORCH_WARN_ONCE(...) void()
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_ERROR(...) __builtin_trap()
#define CUDA_KERNEL_ASSERT(condition) assert(condition)
#define AT_CUDA_CHECK(call) TORCH_CHECK((call) == cudaSuccess)
#define C10_CUDA_CHECK AT_CUDA_CHECK
#define C10_CUDA_CHECK_WARN(call) void(call)
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define C10_WARP_SIZE 32
#define C10_HOST
#define C10_DEVICE __device__
#define C10_HOST_DEVICE
#define C10_ALWAYS_INLINE inline
#define C10_RESTRICT __restrict__
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
// A block that is too large falls back to 256, as in PyTorch.
#define C10_MAX_THREADS_PER_BLOCK(threads) ((threads) <= 1024 ? (threads) : 256)
#define C10_LAUNCH_BOUNDS_0 __launch_bounds__(256, 4)
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(C10_MAX_THREADS_PER_BLOCK(threads))
#define C10_LAUNCH_BOUNDS_2(threads, blocks) C10_LAUNCH_BOUNDS_1(threads)
#define CUDA_KERNEL_LOOP_TYPE(i, n, T)                                                             \
  for (T i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(i, n) CUDA_KERNEL_LOOP_TYPE(i, n, int)

// Bindings hold no launches. As templates that nothing instantiates, they raise no errors.
#define __BINDING_AT(line, module) template <class M> void __binding##line(M module)
#define __BINDING(line, module) __BINDING_AT(line, module)
#define PYBIND11_MODULE(name, module) __BINDING(__LINE__, module)
#define TORCH_LIBRARY(name, module) __BINDING(__LINE__, module)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(name, key, module) __BINDING(__LINE__, module)
