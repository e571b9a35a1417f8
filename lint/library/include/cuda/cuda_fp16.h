#pragma once

#define __SMALL_FLOAT(T, T2, name)                                                                 \
  struct T {                                                                                       \
    unsigned short __x;                                                                            \
    T() = default;                                                                                 \
    template <class U, class = decltype(float(*(U *)0))> T(U);                                     \
    operator float() const;                                                                        \
  };                                                                                               \
  struct __align__(4) T2 {                                                                         \
    T x, y;                                                                                        \
    T2() = default;                                                                                \
    T2(T, T);                                                                                      \
  };                                                                                               \
  __SMALL_OPERATOR(T, T2, +) __SMALL_OPERATOR(T, T2, -)                                            \
  __SMALL_OPERATOR(T, T2, *) __SMALL_OPERATOR(T, T2, /)                                            \
  T __float2##name(float), __float2##name##_rn(float), __low2##name(T2), __high2##name(T2);        \
  T2 make_##name##2(T, T), __floats2##name##2_rn(float, float), __float2##name##2_rn(float),       \
      __float22##name##2_rn(float2), __halves2##name##2(T, T), __##name##2##name##2(T);            \
  float __##name##2float(T), __low2float(T2), __high2float(T2);                                    \
  float2 __##name##22float2(T2);
#define __SMALL_OPERATOR(T, T2, op)                                                                \
  T2 operator op(const T2 &, const T2 &);                                                          \
  T &operator op##=(T &, const T &);                                                               \
  T2 &operator op##=(T2 &, const T2 &);

__SMALL_FLOAT(__half, __half2, half)
typedef __half half;
typedef __half2 half2;

#define __SAME(name) template <class T, class... A> T name(T, A...);
__SAME(__hadd) __SAME(__hsub) __SAME(__hmul) __SAME(__hdiv) __SAME(__hfma) __SAME(__hneg)
__SAME(__habs) __SAME(__hmax) __SAME(__hmin) __SAME(__hadd2) __SAME(__hsub2) __SAME(__hmul2)
__SAME(__hfma2) __SAME(__hmax2) __SAME(__hmin2) __SAME(hexp) __SAME(hlog) __SAME(hsqrt)
__SAME(hrsqrt) __SAME(h2exp)
#undef __SAME
