// Tensors and their accessors. The extractor knows the layout of Tensor and of IntArrayRef.
#pragma once

namespace c10 {
enum class DeviceType : int8_t { CPU, CUDA };
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
enum class Layout : int8_t { Strided };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
constexpr Layout kStrided = Layout::Strided;
typedef int8_t DeviceIndex;
using std::nullopt;
using std::optional;

struct IntArrayRef {
  int64_t count_, values_[6];
  template <class... A, std::enable_if_t<(sizeof...(A) <= 6 && (std::is_arithmetic_v<A> && ...)), int> = 0>
  IntArrayRef(A... values) : count_(sizeof...(A)), values_{int64_t(values)...} {}
  IntArrayRef(const std::vector<int64_t> &);
  IntArrayRef(const int64_t *, size_t);
  int64_t operator[](size_t) const, back() const, front() const;
  const int64_t *begin() const, *end() const, *data() const;
  size_t size() const;
  std::vector<int64_t> vec() const;
  IntArrayRef slice(size_t, size_t = 0) const;
  bool operator==(IntArrayRef) const, operator!=(IntArrayRef) const, equals(IntArrayRef) const;
};
struct Device {
  template <class... A> Device(DeviceType, A...);
  DeviceType type() const;
  bool is_cuda() const, is_cpu() const, operator==(Device) const, operator!=(Device) const;
  DeviceIndex index() const;
};
struct TensorOptions {
  template <class... A> TensorOptions(A...);
#define __OPTION(name) template <class T, class... A> TensorOptions name(T, A...) const;
  __OPTION(dtype) __OPTION(device) __OPTION(layout) __OPTION(requires_grad) __OPTION(memory_format)
  __OPTION(pinned_memory)
#undef __OPTION
  Device device() const;
  bool is_cuda() const;
  ScalarType dtype() const, scalarType() const;
};
template <class T> TensorOptions dtype(T);
template <class... A> TensorOptions device(A...);
std::ostream &operator<<(std::ostream &, const TensorOptions &);
} // namespace c10

namespace at {
template <class T> struct DefaultPtrTraits {};
template <class T> struct RestrictPtrTraits {};

// Taken as contiguous: the last index moves by one element.
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class I = int64_t>
struct TensorAccessor {
  T *data_;
  I sizes_[N], strides_[N];
  I size(I i) const { return sizes_[i]; }
  I stride(I i) const { return product(i, std::make_index_sequence<N>()); }
  T *data() const { return data_; }
  decltype(auto) operator[](I i) const {
    if constexpr (N == 1)
      return data_[i];
    else
      return slice(i, std::make_index_sequence<N - 1>());
  }
  template <size_t... K> I product(I after, std::index_sequence<K...>) const {
    return ((I(K) > after ? sizes_[K] : 1) * ...);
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

namespace indexing {
constexpr std::nullopt_t None = std::nullopt;
constexpr struct EllipsisIndexType {} Ellipsis;
struct Slice { template <class... A> Slice(A...); };
struct TensorIndex { template <class T> TensorIndex(T); };
} // namespace indexing

// Each is both a method and a function, and has forms that work in place or into a tensor.
#define __OPERATIONS(X)                                                                            \
  X(abs) X(add) X(addmm) X(all) X(any) X(argmax) X(argmin) X(argsort) X(bernoulli) X(bmm) X(ceil)   \
  X(clamp) X(clamp_max) X(clamp_min) X(div) X(eq) X(exp) X(floor) X(gather) X(ge) X(gt)            \
  X(index_add) X(index_select) X(le) X(log) X(lt) X(masked_fill) X(masked_select) X(matmul)        \
  X(mean) X(mm) X(mul) X(ne) X(neg) X(nonzero) X(norm) X(pow) X(prod) X(repeat_interleave)         \
  X(round) X(rsqrt) X(scatter) X(scatter_add) X(sigmoid) X(softmax) X(sqrt) X(sub) X(tanh)         \
  X(true_divide) X(where)

struct __Sizes;
struct __Options;
struct Tensor {
  mutable void *impl_;
  Tensor();
  int64_t size(int64_t) const, stride(int64_t) const, numel() const, dim() const, ndimension() const,
      element_size() const, itemsize() const, nbytes() const, get_device() const,
      storage_offset() const;
  __Sizes sizes() const;
  IntArrayRef strides() const;
  bool is_cuda() const, is_cpu() const, defined() const, is_complex() const, requires_grad() const,
      is_floating_point() const, is_non_overlapping_and_dense() const;
  bool is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const;
  ScalarType scalar_type() const;
  ScalarType dtype() const { return scalar_type(); }
  __Options options() const, type() const;
  Device device() const;
  template <class T = void> T *data_ptr() const;
  template <class T = void> T *data() const;
  template <class T = void> T *mutable_data_ptr() const;
  template <class T = void> const T *const_data_ptr() const;
  template <class T> T item() const;
  template <class T> Tensor operator[](T) const;
#define __METHOD(name) template <class... A> Tensor name(IntArrayRef, A...) const;
  __METHOD(view) __METHOD(reshape) __METHOD(permute) __METHOD(expand) __METHOD(repeat)
  __METHOD(new_empty) __METHOD(new_zeros) __METHOD(new_ones) __METHOD(new_full)
#undef __METHOD
#define __METHOD(name) template <class... A> Tensor name(A...) const;
  __METHOD(contiguous) __METHOD(clone) __METHOD(to) __METHOD(transpose) __METHOD(t) __METHOD(zero_)
  __METHOD(fill_) __METHOD(sum) __METHOD(select) __METHOD(squeeze) __METHOD(unsqueeze)
  __METHOD(copy_) __METHOD(cpu) __METHOD(cuda) __METHOD(flatten) __METHOD(slice) __METHOD(narrow)
  __METHOD(max) __METHOD(min) __METHOD(cumsum) __METHOD(detach) __METHOD(view_as) __METHOD(toType)
  __METHOD(expand_as) __METHOD(reshape_as) __METHOD(type_as)
  __METHOD(uniform_) __METHOD(normal_)
#define __FORMS(name) __METHOD(name) __METHOD(name##_)
  __OPERATIONS(__FORMS)
#undef __FORMS
#undef __METHOD
  template <class... A> Tensor sum(IntArrayRef, A...) const;
  Tensor index(std::initializer_list<indexing::TensorIndex>) const;
  template <class T> Tensor index_put_(std::initializer_list<indexing::TensorIndex>, T) const;
  // Afterwards its sizes are others.
#define __METHOD(name, Sizes)                                                                      \
  template <class... A> const Tensor &name(Sizes, A...) const { impl_ = t().impl_; return *this; }
  __METHOD(resize_, IntArrayRef) __METHOD(resize_as_, const Tensor &) __METHOD(unsqueeze_, int64_t)
  __METHOD(squeeze_, int64_t) __METHOD(transpose_, int64_t)
#undef __METHOD
  template <class Accessor, size_t... K> Accessor __describe(std::index_sequence<K...>) const {
    using I = std::remove_extent_t<decltype(Accessor::sizes_)>;
    return {data_ptr<std::remove_pointer_t<decltype(Accessor::data_)>>(), {I(size(K))...}};
  }
#define __METHOD(name, I)                                                                          \
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class J = I>      \
  TensorAccessor<T, N, Traits, J> name() const {                                                   \
    return __describe<TensorAccessor<T, N, Traits, J>>(std::make_index_sequence<N>());             \
  }
  __METHOD(accessor, int64_t) __METHOD(packed_accessor, int64_t) __METHOD(packed_accessor32, int32_t)
  __METHOD(packed_accessor64, int64_t) __METHOD(generic_packed_accessor, int64_t)
#undef __METHOD
};
typedef Tensor TensorBase;
typedef std::vector<Tensor> TensorList;

struct __Sizes : IntArrayRef {
  Tensor of_;
  explicit __Sizes(const Tensor &tensor) : IntArrayRef(nullptr, 0), of_(tensor) {}
  int64_t operator[](size_t i) const { return of_.size(i); }
};
inline __Sizes Tensor::sizes() const { return __Sizes(*this); }

struct __Options : TensorOptions {
  Tensor of_;
  explicit __Options(const Tensor &tensor) : of_(tensor) {}
  using TensorOptions::dtype;
  ScalarType dtype() const { return of_.scalar_type(); }
  ScalarType scalarType() const { return of_.scalar_type(); }
};
inline __Options Tensor::options() const { return __Options(*this); }
inline __Options Tensor::type() const { return __Options(*this); }

#define __FACTORY(name)                                                                            \
  template <class... A> Tensor name(IntArrayRef, A...);                                            \
  template <class... A> Tensor name##_like(const Tensor &, A...);
__FACTORY(empty) __FACTORY(zeros) __FACTORY(ones) __FACTORY(full) __FACTORY(rand) __FACTORY(randn)
#undef __FACTORY
#define __FORMS(name)                                                                              \
  template <class... A> Tensor name(const Tensor &, A...);                                         \
  template <class... A> Tensor name##_out(const Tensor &, A...);
__OPERATIONS(__FORMS) __FORMS(sum) __FORMS(cumsum)
#undef __FORMS
#undef __OPERATIONS
#define __OPERATOR(name)                                                                           \
  Tensor name(const Tensor &, const Tensor &), name(const Tensor &, double), name(double, const Tensor &);
__OPERATOR(operator+) __OPERATOR(operator-) __OPERATOR(operator*) __OPERATOR(operator/)
__OPERATOR(operator%) __OPERATOR(operator<) __OPERATOR(operator<=) __OPERATOR(operator>)
__OPERATOR(operator>=) __OPERATOR(operator==) __OPERATOR(operator!=) __OPERATOR(operator&)
__OPERATOR(operator|) __OPERATOR(operator+=) __OPERATOR(operator-=) __OPERATOR(operator*=)
__OPERATOR(operator/=)
#undef __OPERATOR
Tensor operator-(const Tensor &), operator~(const Tensor &);
Tensor cat(TensorList, int64_t = 0), stack(TensorList, int64_t = 0);
template <class... A> Tensor arange(A...);
template <class... A> Tensor from_blob(void *, IntArrayRef, A...);
inline int64_t numel(const Tensor &tensor) { return tensor.numel(); }
Device device_of(const Tensor &);

typedef const char *CheckedFrom;
struct TensorArg { TensorArg(const Tensor &, const char *, int); };
void checkAllSameGPU(CheckedFrom, std::initializer_list<TensorArg>);
void checkAllSameType(CheckedFrom, std::initializer_list<TensorArg>);
void checkAllContiguous(CheckedFrom, std::initializer_list<TensorArg>);
struct Context { void alertNotDeterministic(const char *); };
Context &globalContext();

inline ScalarType __dtype(ScalarType type) { return type; }
inline ScalarType __dtype(const __Options &type) { return type.scalarType(); }
} // namespace at
