// What PyTorch's headers mean. The linter's stand-in must agree, and real.test holds the same
// assertions against PyTorch itself.
// RUN: %lint --show-errors %s 2>&1 | FileCheck --allow-empty --implicit-check-not=error %s
// RUN: cudalaunch-lint --show-errors %s 2>&1 | FileCheck --allow-empty --implicit-check-not=error %s
#include <ATen/AccumulateType.h>
#include <ATen/Dispatch.h>
#include <ATen/OpMathType.h>
#include <ATen/ceil_div.h>
#include <torch/types.h>

#include <cstdint>
#include <type_traits>

template <class A, class B> constexpr bool same = std::is_same<A, B>::value;

using ComplexHalf = c10::complex<at::Half>;
using ComplexFloat = c10::complex<float>;
using ComplexDouble = c10::complex<double>;

static_assert(C10_WARP_SIZE == 32);

// Each dtype's number, and its constant in the three namespaces.
#define DTYPE(name, number)                                                                        \
  static_assert(int(at::ScalarType::name) == number);                                              \
  static_assert(int(c10::k##name) == number && int(at::k##name) == number &&                       \
                int(torch::k##name) == number)
DTYPE(Byte, 0);
DTYPE(Char, 1);
DTYPE(Short, 2);
DTYPE(Int, 3);
DTYPE(Long, 4);
DTYPE(Half, 5);
DTYPE(Float, 6);
DTYPE(Double, 7);
DTYPE(ComplexHalf, 8);
DTYPE(ComplexFloat, 9);
DTYPE(ComplexDouble, 10);
DTYPE(Bool, 11);
DTYPE(QInt8, 12);
DTYPE(QUInt8, 13);
DTYPE(QInt32, 14);
DTYPE(BFloat16, 15);
DTYPE(QUInt4x2, 16);
DTYPE(QUInt2x4, 17);
DTYPE(Bits1x8, 18);
DTYPE(Bits2x4, 19);
DTYPE(Bits4x2, 20);
DTYPE(Bits8, 21);
DTYPE(Bits16, 22);
DTYPE(Float8_e5m2, 23);
DTYPE(Float8_e4m3fn, 24);
DTYPE(Float8_e5m2fnuz, 25);
DTYPE(Float8_e4m3fnuz, 26);
DTYPE(UInt16, 27);
DTYPE(UInt32, 28);
DTYPE(UInt64, 29);
DTYPE(Float8_e8m0fnu, 44);
DTYPE(Float4_e2m1fn_x2, 45);
static_assert(same<torch::Dtype, at::ScalarType> && same<c10::ScalarType, at::ScalarType>);

static_assert(torch::kUInt8 == at::kByte && torch::kU8 == at::kByte);
static_assert(torch::kInt8 == at::kChar && torch::kI8 == at::kChar);
static_assert(torch::kInt16 == at::kShort && torch::kI16 == at::kShort);
static_assert(torch::kInt32 == at::kInt && torch::kI32 == at::kInt);
static_assert(torch::kInt64 == at::kLong && torch::kI64 == at::kLong);
static_assert(torch::kU16 == at::kUInt16);
static_assert(torch::kU32 == at::kUInt32);
static_assert(torch::kU64 == at::kUInt64);
static_assert(torch::kFloat16 == at::kHalf && torch::kF16 == at::kHalf);
static_assert(torch::kFloat32 == at::kFloat && torch::kF32 == at::kFloat);
static_assert(torch::kFloat64 == at::kDouble && torch::kF64 == at::kDouble);

template <class T> constexpr bool laidOut(int size, int alignment) {
  return sizeof(T) == size && alignof(T) == alignment;
}
static_assert(laidOut<at::Half>(2, 2));
static_assert(laidOut<at::BFloat16>(2, 2));
static_assert(laidOut<ComplexHalf>(4, 4));
static_assert(laidOut<ComplexFloat>(8, 8));
static_assert(laidOut<ComplexDouble>(16, 16));
static_assert(laidOut<c10::Float8_e5m2>(1, 1));
static_assert(laidOut<c10::Float8_e4m3fn>(1, 1));
static_assert(laidOut<c10::Float8_e5m2fnuz>(1, 1));
static_assert(laidOut<c10::Float8_e4m3fnuz>(1, 1));
static_assert(laidOut<c10::Float8_e8m0fnu>(1, 1));
static_assert(laidOut<at::ScalarType>(1, 1));
static_assert(same<at::Half, c10::Half> && same<torch::Half, c10::Half>);
static_assert(same<at::BFloat16, c10::BFloat16> && same<torch::BFloat16, c10::BFloat16>);

// An accessor is a pointer, then the sizes and the strides.
static_assert(laidOut<at::PackedTensorAccessor32<float, 1>>(16, 8));
static_assert(laidOut<at::PackedTensorAccessor32<float, 2>>(24, 8));
static_assert(laidOut<at::PackedTensorAccessor32<float, 3>>(32, 8));
static_assert(laidOut<at::PackedTensorAccessor64<float, 1>>(24, 8));
static_assert(laidOut<at::PackedTensorAccessor64<float, 2>>(40, 8));
static_assert(laidOut<at::PackedTensorAccessor64<float, 3>>(56, 8));
static_assert(laidOut<torch::PackedTensorAccessor32<at::Half, 2, torch::RestrictPtrTraits>>(24, 8));

void indexAccessors(at::PackedTensorAccessor32<float, 2> narrow,
                    at::PackedTensorAccessor64<double, 1> wide) {
  static_assert(same<decltype(narrow.size(0)), int32_t> &&
                same<decltype(narrow.stride(0)), int32_t>);
  static_assert(same<decltype(wide.size(0)), int64_t> && same<decltype(wide.stride(0)), int64_t>);
  static_assert(same<decltype(narrow[0][0]), float &> && same<decltype(wide[0]), double &>);
}

// The type that sums on a GPU, and the type that single operations use.
template <class T, class Sum, class Operation>
constexpr bool widens = same<at::acc_type<T, true>, Sum> && same<at::opmath_type<T>, Operation>;
static_assert(widens<at::Half, float, float>);
static_assert(widens<at::BFloat16, float, float>);
static_assert(widens<c10::Float8_e5m2, float, float>);
static_assert(widens<c10::Float8_e4m3fn, float, float>);
static_assert(widens<c10::Float8_e5m2fnuz, float, float>);
static_assert(widens<c10::Float8_e4m3fnuz, float, float>);
static_assert(widens<float, float, float>);
static_assert(widens<double, double, double>);
static_assert(widens<bool, bool, bool>);
static_assert(widens<char, int64_t, char>);
static_assert(widens<uint8_t, int64_t, uint8_t>);
static_assert(widens<int8_t, int64_t, int8_t>);
static_assert(widens<int16_t, int64_t, int16_t>);
static_assert(widens<int32_t, int64_t, int32_t>);
static_assert(widens<int64_t, int64_t, int64_t>);
static_assert(widens<ComplexHalf, ComplexFloat, ComplexFloat>);
static_assert(widens<ComplexFloat, ComplexFloat, ComplexFloat>);
static_assert(widens<ComplexDouble, ComplexDouble, ComplexDouble>);
static_assert(widens<__half, float, __half>);
static_assert(same<at::opmath_type<c10::Float8_e8m0fnu>, float>);
static_assert(same<at::acc_type<float, false>, double>);
static_assert(same<at::acc_type<ComplexFloat, false>, ComplexDouble>);

// Unlike the plain expression, these do not promote a narrow type.
template <class T>
constexpr bool keepsType =
    same<decltype(at::ceil_div(T(), T())), T> && same<decltype(at::round_up(T(), T())), T>;
static_assert(keepsType<int> && keepsType<unsigned> && keepsType<int64_t> && keepsType<uint64_t>);
static_assert(keepsType<int16_t> && keepsType<uint8_t>);
static_assert(same<decltype(at::ceil_div<int64_t>(1, 1u)), int64_t>);

// A dispatch's body defines `reached` for each type that it is compiled with. The body asserts that
// the type is listed, and the function then asserts that each listed type was reached. The
// stand-in need only reach one of each size.
#ifdef __CUDALAUNCH_DISPATCHES_BY_SIZE__
template <class T> using Key = char[sizeof(T)];
#else
template <class T> using Key = T;
#endif
template <int Line, class T> struct Case {
  friend constexpr bool reached(Case);
};
template <int Line, class T> struct Reach {
  friend constexpr bool reached(Case<Line, T>) { return true; }
};
template <int Line, class... Types> struct Listed {
  template <class T>
  static constexpr bool has = sizeof(Reach<Line, Key<T>>) > 0 && (same<T, Types> || ...);
  static constexpr bool allReached() { return (reached(Case<Line, Key<Types>>()) && ...); }
};
#define BODY [&] { static_assert(Types::has<scalar_t>); }
#define INSTANTIATES(dispatch, ...)                                                                \
  {                                                                                                \
    using Types = Listed<__LINE__, __VA_ARGS__>;                                                   \
    dispatch;                                                                                      \
    static_assert(Types::allReached());                                                            \
  }
#define FLOATS float, double
#define INTEGERS uint8_t, int8_t, int16_t, int32_t, int64_t
#define COMPLEX ComplexFloat, ComplexDouble

void dispatch(at::ScalarType type) {
  INSTANTIATES(AT_DISPATCH_FLOATING_TYPES_AND_HALF(type, "", BODY), FLOATS, at::Half);
  INSTANTIATES(AT_DISPATCH_REDUCED_FLOATING_TYPES(type, "", BODY), at::Half, at::BFloat16);
  INSTANTIATES(AT_DISPATCH_FLOATING_TYPES(type, "", BODY), FLOATS);
  INSTANTIATES(AT_DISPATCH_FLOATING_TYPES_AND(at::kHalf, type, "", BODY), FLOATS, at::Half);
  INSTANTIATES(AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, type, "", BODY), FLOATS,
               at::Half, at::BFloat16);
  INSTANTIATES(AT_DISPATCH_FLOATING_TYPES_AND3(at::kHalf, at::kBFloat16, at::kBool, type, "", BODY),
               FLOATS, at::Half, at::BFloat16, bool);
  INSTANTIATES(AT_DISPATCH_FLOATING_TYPES_AND4(at::kHalf, at::kBFloat16, at::kBool,
                                               at::kFloat8_e4m3fn, type, "", BODY),
               FLOATS, at::Half, at::BFloat16, bool, c10::Float8_e4m3fn);
  INSTANTIATES(AT_DISPATCH_INTEGRAL_TYPES(type, "", BODY), INTEGERS);
  INSTANTIATES(AT_DISPATCH_INTEGRAL_TYPES_AND(at::kHalf, type, "", BODY), INTEGERS, at::Half);
  INSTANTIATES(AT_DISPATCH_COMPLEX_TYPES(type, "", BODY), COMPLEX);
  INSTANTIATES(AT_DISPATCH_COMPLEX_TYPES_AND(at::kHalf, type, "", BODY), COMPLEX, at::Half);
  INSTANTIATES(AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(type, "", BODY), FLOATS, COMPLEX);
  INSTANTIATES(AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(at::kHalf, type, "", BODY), FLOATS,
               COMPLEX, at::Half);
  INSTANTIATES(
      AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(at::kHalf, at::kBFloat16, type, "", BODY), FLOATS,
      COMPLEX, at::Half, at::BFloat16);
  INSTANTIATES(AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3(at::kHalf, at::kBFloat16, at::kBool,
                                                           type, "", BODY),
               FLOATS, COMPLEX, at::Half, at::BFloat16, bool);
  INSTANTIATES(AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND4(at::kHalf, at::kBFloat16, at::kBool,
                                                           at::kFloat8_e4m3fn, type, "", BODY),
               FLOATS, COMPLEX, at::Half, at::BFloat16, bool, c10::Float8_e4m3fn);
  INSTANTIATES(AT_DISPATCH_ALL_TYPES(type, "", BODY), INTEGERS, FLOATS);
  INSTANTIATES(AT_DISPATCH_ALL_TYPES_AND(at::kHalf, type, "", BODY), INTEGERS, FLOATS, at::Half);
  INSTANTIATES(AT_DISPATCH_ALL_TYPES_AND2(at::kHalf, at::kBFloat16, type, "", BODY), INTEGERS,
               FLOATS, at::Half, at::BFloat16);
  INSTANTIATES(AT_DISPATCH_ALL_TYPES_AND3(at::kHalf, at::kBFloat16, at::kBool, type, "", BODY),
               INTEGERS, FLOATS, at::Half, at::BFloat16, bool);
  INSTANTIATES(AT_DISPATCH_ALL_TYPES_AND_COMPLEX(type, "", BODY), INTEGERS, FLOATS, COMPLEX);
  INSTANTIATES(AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(at::kHalf, type, "", BODY), INTEGERS, FLOATS,
               COMPLEX, at::Half);
  INSTANTIATES(AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(at::kHalf, at::kBFloat16, type, "", BODY),
               INTEGERS, FLOATS, COMPLEX, at::Half, at::BFloat16);
  INSTANTIATES(
      AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(at::kHalf, at::kBFloat16, at::kBool, type, "", BODY),
      INTEGERS, FLOATS, COMPLEX, at::Half, at::BFloat16, bool);
  INSTANTIATES(AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND4(at::kHalf, at::kBFloat16, at::kBool,
                                                      at::kFloat8_e4m3fn, type, "", BODY),
               INTEGERS, FLOATS, COMPLEX, at::Half, at::BFloat16, bool, c10::Float8_e4m3fn);
  INSTANTIATES(AT_DISPATCH_QINT_TYPES(type, "", BODY), c10::qint8, c10::quint8, c10::qint32);
  INSTANTIATES(AT_DISPATCH_INDEX_TYPES(type, "", [&] { static_assert(Types::has<index_t>); }),
               int32_t, int64_t);
  INSTANTIATES(AT_DISPATCH_SWITCH(
                   type, "", AT_DISPATCH_CASE(at::kFloat, BODY) AT_DISPATCH_CASE(at::kByte, BODY)),
               float, uint8_t);
  INSTANTIATES(AT_DISPATCH_SWITCH(type, "",
                                  AT_DISPATCH_CASE_FLOATING_TYPES(BODY)
                                      AT_DISPATCH_CASE_INTEGRAL_TYPES(BODY)),
               FLOATS, INTEGERS);
}
