// PyTorch's element types, with its own numbers and sizes.
#pragma once

namespace c10 {

#define __SMALL(name, Bits)                                                                        \
  struct name {                                                                                    \
    Bits x;                                                                                        \
    name() = default;                                                                              \
    name(float);                                                                                   \
    operator float() const;
__SMALL(Half, uint16_t) Half(const __half &); operator __half() const; };
__SMALL(BFloat16, uint16_t) BFloat16(const __nv_bfloat16 &); explicit operator __nv_bfloat16() const; };
__SMALL(Float8_e5m2, uint8_t) };
__SMALL(Float8_e4m3fn, uint8_t) };
__SMALL(Float8_e5m2fnuz, uint8_t) };
__SMALL(Float8_e4m3fnuz, uint8_t) };
__SMALL(Float8_e8m0fnu, uint8_t) };
#undef __SMALL
#define __PLAIN(name, Bits) struct name { Bits val_; };
__PLAIN(qint8, int8_t) __PLAIN(quint8, uint8_t) __PLAIN(qint32, int32_t) __PLAIN(quint4x2, uint8_t)
__PLAIN(quint2x4, uint8_t) __PLAIN(bits1x8, uint8_t) __PLAIN(bits2x4, uint8_t)
__PLAIN(bits4x2, uint8_t) __PLAIN(bits8, uint8_t) __PLAIN(bits16, uint16_t)
__PLAIN(Float4_e2m1fn_x2, uint8_t)
#undef __PLAIN

// With a float or a double the result is that, and with an integer it is the small type.
template <class T> constexpr bool __isSmall = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;
template <class A, class B> using __Result = std::enable_if_t<
    (__isSmall<A> && (std::is_arithmetic_v<B> || std::is_same_v<A, B>)) ||
        (__isSmall<B> && std::is_arithmetic_v<A>),
    std::conditional_t<std::is_floating_point_v<A> || std::is_integral_v<B> ||
                           std::is_same_v<A, B>, A, B>>;
#define __ARITHMETIC(op)                                                                           \
  template <class A, class B> __Result<A, B> operator op(A, B);                                    \
  template <class A, class B, class = __Result<A, B>> A &operator op##=(A &, B);
__ARITHMETIC(+) __ARITHMETIC(-) __ARITHMETIC(*) __ARITHMETIC(/)
#undef __ARITHMETIC
#define __COMPARISON(op) template <class A, class B, class = __Result<A, B>> bool operator op(A, B);
__COMPARISON(==) __COMPARISON(!=) __COMPARISON(<) __COMPARISON(<=) __COMPARISON(>) __COMPARISON(>=)
#undef __COMPARISON
template <class A> __Result<A, A> operator-(A);

template <class T> struct alignas(2 * sizeof(T)) complex {
  using value_type = T;
  T real_, imag_;
  complex() = default;
  complex(const T &, const T & = T());
  template <class U> complex(const complex<U> &);
  T real() const, imag() const;
};
#define __ARITHMETIC(op)                                                                           \
  template <class T> complex<T> operator op(const complex<T> &, const complex<T> &);               \
  template <class T> complex<T> operator op(const complex<T> &, const T &);                        \
  template <class T> complex<T> operator op(const T &, const complex<T> &);                        \
  template <class T, class U> complex<T> &operator op##=(complex<T> &, const U &);
__ARITHMETIC(+) __ARITHMETIC(-) __ARITHMETIC(*) __ARITHMETIC(/)
#undef __ARITHMETIC
template <class T> complex<T> operator-(const complex<T> &);

#define __SCALARS(X)                                                                               \
  X(Byte, 0, uint8_t) X(Char, 1, int8_t) X(Short, 2, int16_t) X(Int, 3, int) X(Long, 4, int64_t)   \
  X(Half, 5, c10::Half) X(Float, 6, float) X(Double, 7, double)                                    \
  X(ComplexHalf, 8, complex<c10::Half>) X(ComplexFloat, 9, complex<float>)                         \
  X(ComplexDouble, 10, complex<double>) X(Bool, 11, bool) X(BFloat16, 15, c10::BFloat16)           \
  X(Float8_e5m2, 23, c10::Float8_e5m2) X(Float8_e4m3fn, 24, c10::Float8_e4m3fn)                    \
  X(Float8_e5m2fnuz, 25, c10::Float8_e5m2fnuz) X(Float8_e4m3fnuz, 26, c10::Float8_e4m3fnuz)        \
  X(UInt16, 27, uint16_t) X(UInt32, 28, uint32_t) X(UInt64, 29, uint64_t) X(QInt8, 12, qint8)      \
  X(QUInt8, 13, quint8) X(QInt32, 14, qint32) X(QUInt4x2, 16, quint4x2) X(QUInt2x4, 17, quint2x4)  \
  X(Bits1x8, 18, bits1x8) X(Bits2x4, 19, bits2x4) X(Bits4x2, 20, bits4x2) X(Bits8, 21, bits8)      \
  X(Bits16, 22, bits16) X(Float8_e8m0fnu, 44, c10::Float8_e8m0fnu)                                 \
  X(Float4_e2m1fn_x2, 45, c10::Float4_e2m1fn_x2)
#define __ENUMERATOR(name, number, T) name = number,
enum class ScalarType : int8_t { __SCALARS(__ENUMERATOR) };
#undef __ENUMERATOR

template <class T> struct CppTypeToScalarType;
namespace impl {
template <ScalarType> struct ScalarTypeToCPPType;
template <ScalarType N> using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<N>::type;
} // namespace impl
#define __DESCRIBE(name, number, T)                                                                \
  constexpr ScalarType k##name = ScalarType::name;                                                 \
  template <> struct impl::ScalarTypeToCPPType<k##name> { using type = T; };                       \
  template <> struct CppTypeToScalarType<T> : std::integral_constant<ScalarType, k##name> {};
__SCALARS(__DESCRIBE)
#undef __DESCRIBE
#undef __SCALARS
constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong,
                     kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble, kU8 = kByte,
                     kI8 = kChar, kI16 = kShort, kI32 = kInt, kI64 = kLong, kF16 = kHalf,
                     kF32 = kFloat, kF64 = kDouble, kU16 = kUInt16, kU32 = kUInt32, kU64 = kUInt64;
typedef ScalarType Dtype;
size_t elementSize(ScalarType);
const char *toString(ScalarType);
std::ostream &operator<<(std::ostream &, ScalarType);

} // namespace c10

namespace std {
template <class T> c10::complex<T> conj(const c10::complex<T> &);
template <class T> c10::complex<T> exp(const c10::complex<T> &);
template <class T> T real(const c10::complex<T> &);
template <class T> T imag(const c10::complex<T> &);
template <class T> T abs(const c10::complex<T> &);
} // namespace std

namespace at {
using namespace c10;
template <class T> struct OpMathType { using type = std::conditional_t<std::is_class_v<T>, float, T>; };
template <class T> struct OpMathType<complex<T>> { using type = complex<typename OpMathType<T>::type>; };
template <> struct OpMathType<__half> { using type = __half; };
template <class T> using opmath_type = typename OpMathType<T>::type;

template <class T, bool IsCuda> struct AccumulateType {
  using type = std::conditional_t<
      std::is_integral_v<T>, std::conditional_t<std::is_same_v<T, bool>, bool, int64_t>,
      std::conditional_t<std::is_same_v<T, float> && !IsCuda, double, opmath_type<T>>>;
};
template <class T, bool IsCuda> struct AccumulateType<complex<T>, IsCuda> {
  using type = complex<typename AccumulateType<T, IsCuda>::type>;
};
template <bool IsCuda> struct AccumulateType<__half, IsCuda> { using type = float; };
template <class T, bool IsCuda> using acc_type = typename AccumulateType<T, IsCuda>::type;
} // namespace at
