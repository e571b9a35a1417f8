// The AT_DISPATCH macros. Of the usual types, one stands for all of its size.
#pragma once

#define __CUDALAUNCH_DISPATCHES_BY_SIZE__ 1

#define __CASE_AS(T, name, ...) { using name = T; return __VA_ARGS__(); }
#define __CASE(dtype, T, ...) case at::ScalarType::dtype: __CASE_AS(T, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_CASE(dtype, ...)                                                               \
  case dtype: __CASE_AS(c10::impl::ScalarTypeToCPPTypeT<dtype>, scalar_t, __VA_ARGS__)
#define AT_PRIVATE_CASE_TYPE_USING_HINT(dtype, name, ...)                                          \
  case dtype: __CASE_AS(c10::impl::ScalarTypeToCPPTypeT<dtype>, name, __VA_ARGS__)
#define AT_DISPATCH_SWITCH(dtype, name, ...)                                                       \
  [&] { switch (at::__dtype(dtype)) { __VA_ARGS__ default: __builtin_trap(); } }()

#define __SMALL_INTEGERS(...)                                                                      \
  case at::ScalarType::Char: __CASE(Byte, uint8_t, __VA_ARGS__) __CASE(Short, int16_t, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) __CASE(Float, float, __VA_ARGS__) __CASE(Double, double, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                                       \
  __CASE(Int, int, __VA_ARGS__) __CASE(Long, int64_t, __VA_ARGS__) __SMALL_INTEGERS(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...)                                                            \
  case at::ScalarType::Int: __CASE(Float, float, __VA_ARGS__)                                      \
  case at::ScalarType::Long: __CASE(Double, double, __VA_ARGS__) __SMALL_INTEGERS(__VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...)                                                        \
  AT_DISPATCH_CASE(at::kComplexFloat, __VA_ARGS__) AT_DISPATCH_CASE(at::kComplexDouble, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...)                                               \
  case at::ScalarType::BFloat16: __CASE(Half, c10::Half, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF(...)                                              \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) __CASE(Half, c10::Half, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...)                                           \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...)                                                \
  AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_QINT_TYPES(...)                                                           \
  case at::kQUInt8: AT_DISPATCH_CASE(at::kQInt8, __VA_ARGS__) AT_DISPATCH_CASE(at::kQInt32, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(dtype, name, ...)                                                  \
  AT_DISPATCH_SWITCH(dtype, name, AT_PRIVATE_CASE_TYPE_USING_HINT(at::kInt, index_t, __VA_ARGS__)  \
                     AT_PRIVATE_CASE_TYPE_USING_HINT(at::kLong, index_t, __VA_ARGS__))

// A set of types, and that many more. The lambda comes last, since it may hold commas.
#define __CASES0(set, ...) AT_DISPATCH_CASE_##set(__VA_ARGS__)
#define __CASES1(set, a, ...) __CASES0(set, __VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__)
#define __CASES2(set, a, b, ...) __CASES1(set, a, __VA_ARGS__) AT_DISPATCH_CASE(b, __VA_ARGS__)
#define __CASES3(set, a, b, c, ...) __CASES2(set, a, b, __VA_ARGS__) AT_DISPATCH_CASE(c, __VA_ARGS__)
#define __CASES4(set, a, b, c, d, ...) __CASES3(set, a, b, c, __VA_ARGS__) AT_DISPATCH_CASE(d, __VA_ARGS__)
#define __DISPATCH0(set, dtype, name, ...) AT_DISPATCH_SWITCH(dtype, name, __CASES0(set, __VA_ARGS__))
#define __DISPATCH1(set, a, dtype, name, ...) AT_DISPATCH_SWITCH(dtype, name, __CASES1(set, a, __VA_ARGS__))
#define __DISPATCH2(set, a, b, dtype, name, ...) AT_DISPATCH_SWITCH(dtype, name, __CASES2(set, a, b, __VA_ARGS__))
#define __DISPATCH3(set, a, b, c, dtype, name, ...) AT_DISPATCH_SWITCH(dtype, name, __CASES3(set, a, b, c, __VA_ARGS__))
#define __DISPATCH4(set, a, b, c, d, dtype, name, ...) AT_DISPATCH_SWITCH(dtype, name, __CASES4(set, a, b, c, d, __VA_ARGS__))

#define AT_DISPATCH_FLOATING_TYPES(...) __DISPATCH0(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) __DISPATCH1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND(...) __CASES1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) __DISPATCH2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND2(...) __CASES2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) __DISPATCH3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND3(...) __CASES3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND4(...) __DISPATCH4(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND4(...) __CASES4(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __DISPATCH0(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) __DISPATCH1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES_AND(...) __CASES1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) __DISPATCH0(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) __DISPATCH1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND(...) __CASES1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) __DISPATCH2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND2(...) __CASES2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) __DISPATCH3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND3(...) __CASES3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(...) __DISPATCH0(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES_AND(...) __DISPATCH1(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES_AND(...) __CASES1(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) __DISPATCH0(REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) __DISPATCH0(FLOATING_TYPES_AND_HALF, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(...) __DISPATCH0(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...) __DISPATCH1(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES_AND1(...) __CASES1(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...) __DISPATCH2(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES_AND2(...) __CASES2(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3(...) __DISPATCH3(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES_AND3(...) __CASES3(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND4(...) __DISPATCH4(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_QINT_TYPES(...) __DISPATCH0(QINT_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(...) __DISPATCH0(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...) __DISPATCH1(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX_AND(...) __CASES1(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...) __DISPATCH2(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX_AND2(...) __CASES2(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...) __DISPATCH3(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX_AND3(...) __CASES3(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND4(...) __DISPATCH4(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX_AND4(...) __CASES4(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)

// The second form lists its types last. The first four are followed.
#define AT_WRAP(...) __VA_ARGS__
#define AT_EXPAND(...) __VA_ARGS__
#define AT_FLOATING_TYPES at::kFloat, at::kDouble
#define AT_INTEGRAL_TYPES at::kInt, at::kLong, at::kByte, at::kShort
#define AT_ALL_TYPES AT_FLOATING_TYPES, at::kByte, at::kShort
#define __LISTED(body, a, ...) AT_DISPATCH_CASE(a, body) __VA_OPT__(__LISTED2(AT_WRAP(body), __VA_ARGS__))
#define __LISTED2(body, a, ...) AT_DISPATCH_CASE(a, body) __VA_OPT__(__LISTED3(AT_WRAP(body), __VA_ARGS__))
#define __LISTED3(body, a, ...) AT_DISPATCH_CASE(a, body) __VA_OPT__(__LISTED4(AT_WRAP(body), __VA_ARGS__))
#define __LISTED4(body, a, ...) AT_DISPATCH_CASE(a, body)
#define AT_DISPATCH_V2(dtype, name, body, ...) AT_DISPATCH_SWITCH(dtype, name, __LISTED(AT_WRAP(body), __VA_ARGS__))
