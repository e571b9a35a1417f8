// Stands in for PyTorch's headers when they are not on the include path. An extension's launches
// sit inside its dispatch macros and take its tensors, so an empty header would lose most of them.
#pragma once

#include <algorithm>
#include <stdint.h>
#include <tuple>
#include <vector>

namespace c10 {
enum class ScalarType { Byte, Char, Short, Int, Long, Half, Float, Double, Bool, BFloat16 };
enum class DeviceType { CPU, CUDA };
constexpr ScalarType kByte{}, kUInt8{}, kChar{}, kInt8{}, kInt{}, kInt32{}, kLong{}, kInt64{},
    kHalf{}, kFloat16{}, kFloat{}, kFloat32{}, kDouble{}, kFloat64{}, kBool{}, kBFloat16{};
constexpr DeviceType kCPU{}, kCUDA{};

#define __SMALL(name)                                                                              \
  struct name { unsigned short x; name() = default; name(float); operator float() const; };
__SMALL(Half) __SMALL(BFloat16)
#undef __SMALL

struct IntArrayRef {
  template <class... A> IntArrayRef(A...);
  int64_t operator[](size_t) const;
  size_t size() const;
  bool operator==(IntArrayRef) const;
};
struct Device { DeviceType type() const; bool is_cuda() const; int index() const; };
struct TensorOptions {
  template <class... A> TensorOptions(A...);
  template <class... A> TensorOptions dtype(A...) const;
  template <class... A> TensorOptions device(A...) const;
  bool is_cuda() const;
  ScalarType scalarType() const;
};

namespace cuda {
struct CUDAStream { operator cudaStream_t() const; cudaStream_t stream() const; };
struct CUDAGuard { template <class T> CUDAGuard(T); };
typedef CUDAGuard OptionalCUDAGuard;
CUDAStream getCurrentCUDAStream(int = -1);
cudaDeviceProp *getCurrentDeviceProperties();
} // namespace cuda
} // namespace c10

namespace at {
using namespace c10;
template <class T> struct DefaultPtrTraits {};
template <class T> struct RestrictPtrTraits {};

// Taken as contiguous: the last index moves by one element.
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class I = int64_t>
struct TensorAccessor {
  T *data_;
  I sizes_[N];
  I size(I i) const { return sizes_[i]; }
  T *data() const { return data_; }
  decltype(auto) operator[](I i) const {
    if constexpr (N == 1)
      return data_[i];
    else
      return slice(i, std::make_index_sequence<N - 1>());
  }
  template <size_t... K> auto slice(I i, std::index_sequence<K...>) const {
    return TensorAccessor<T, N - 1, Traits, I>{data_ + (i * ... * sizes_[K + 1]), {sizes_[K + 1]...}};
  }
};
#define __ACCESSOR(name, I)                                                                        \
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class J = I>      \
  using name = TensorAccessor<T, N, Traits, J>;
__ACCESSOR(PackedTensorAccessor, int64_t) __ACCESSOR(GenericPackedTensorAccessor, int64_t)
__ACCESSOR(PackedTensorAccessor32, int32_t) __ACCESSOR(PackedTensorAccessor64, int64_t)
#undef __ACCESSOR

struct Tensor {
  int64_t size(int64_t) const, stride(int64_t) const, numel() const, dim() const, ndimension() const,
      element_size() const, get_device() const;
  IntArrayRef sizes() const, strides() const;
  bool is_cuda() const, is_contiguous() const, defined() const;
  ScalarType scalar_type() const, dtype() const;
  TensorOptions options() const, type() const;
  Device device() const;
  template <class T = void> T *data_ptr() const;
  template <class T = void> T *data() const;
  template <class T = void> T *mutable_data_ptr() const;
  template <class T = void> const T *const_data_ptr() const;
  template <class T> T item() const;
  Tensor operator[](int64_t) const;
  Tensor view(IntArrayRef) const, reshape(IntArrayRef) const, permute(IntArrayRef) const,
      resize_(IntArrayRef) const;
#define __METHOD(name) template <class... A> Tensor name(A...) const;
  __METHOD(contiguous) __METHOD(clone) __METHOD(to) __METHOD(transpose) __METHOD(zero_)
  __METHOD(fill_) __METHOD(sum) __METHOD(select) __METHOD(squeeze) __METHOD(unsqueeze)
  __METHOD(copy_) __METHOD(cpu) __METHOD(cuda) __METHOD(flatten) __METHOD(slice)
#undef __METHOD
#define __METHOD(name, I)                                                                          \
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class J = I>      \
  TensorAccessor<T, N, Traits, J> name() const;
  __METHOD(packed_accessor, int64_t) __METHOD(packed_accessor32, int32_t)
  __METHOD(packed_accessor64, int64_t)
#undef __METHOD
};

#define __FACTORY(name)                                                                            \
  template <class... A> Tensor name(IntArrayRef, A...);                                            \
  template <class... A> Tensor name##_like(const Tensor &, A...);
__FACTORY(empty) __FACTORY(zeros) __FACTORY(ones) __FACTORY(full)
#undef __FACTORY
Device device_of(const Tensor &);
template <class T, bool> using acc_type = T;
template <class T> using opmath_type = T;
template <class T> T ceil_div(T a, T b) { return (a + b - 1) / b; }

namespace cuda {
using namespace c10::cuda;
template <class T> T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }
} // namespace cuda
} // namespace at

namespace torch {
using namespace at;
}

template <class T, class U> T gpuAtomicAdd(T *address, U value) { return atomicAdd(address, value); }

#define TORCH_CHECK(condition, ...) ((condition) ? void() : __builtin_trap())
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_ERROR(...) __builtin_trap()
#define AT_CUDA_CHECK(call) TORCH_CHECK((call) == cudaSuccess)
#define C10_CUDA_CHECK AT_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define C10_WARP_SIZE 32
#define C10_HOST_DEVICE
#define CUDA_KERNEL_LOOP(i, n)                                                                     \
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)

// Bindings hold no launches. As templates that nothing instantiates, they raise no errors.
#define __BINDING_AT(line, module) template <class M> void __binding##line(M module)
#define __BINDING(line, module) __BINDING_AT(line, module)
#define PYBIND11_MODULE(name, module) __BINDING(__LINE__, module)
#define TORCH_LIBRARY(name, module) __BINDING(__LINE__, module)
#define TORCH_LIBRARY_IMPL(name, key, module) __BINDING(__LINE__, module)

// A dispatch is followed for one element type of four bytes.
#define __DISPATCH(T, ...) [&] { typedef T scalar_t; return __VA_ARGS__(); }()
#define AT_DISPATCH_FLOATING_TYPES(type, name, ...) __DISPATCH(float, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(type, name, ...) __DISPATCH(int, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_FLOATING_TYPES_AND(a, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(a, b, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(a, b, c, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_ALL_TYPES_AND AT_DISPATCH_FLOATING_TYPES_AND
#define AT_DISPATCH_ALL_TYPES_AND2 AT_DISPATCH_FLOATING_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND3 AT_DISPATCH_FLOATING_TYPES_AND3
#define AT_DISPATCH_CASE(type, ...) __DISPATCH(float, __VA_ARGS__);
#define AT_DISPATCH_SWITCH(type, name, ...) [&] { __VA_ARGS__ }()
