#pragma once

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "vector_types.h"

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;

void __syncthreads();
int __syncthreads_count(int), __syncthreads_and(int), __syncthreads_or(int);
void __syncwarp(unsigned = ~0u);
void __threadfence(), __threadfence_block(), __threadfence_system(), __trap();
void __nanosleep(unsigned);
long long clock64();
size_t __cvta_generic_to_shared(const void *);
void cudaGridDependencySynchronize(), cudaTriggerProgrammaticLaunchCompletion();

unsigned __activemask(), __ballot_sync(unsigned, int);
int __any_sync(unsigned, int), __all_sync(unsigned, int);
template <class T> unsigned __match_any_sync(unsigned, T);
#define __WARP(name) template <class T, class... A> T __##name##_sync(unsigned, T, A...);
__WARP(shfl) __WARP(shfl_up) __WARP(shfl_down) __WARP(shfl_xor) __WARP(reduce_add)
__WARP(reduce_min) __WARP(reduce_max)
#undef __WARP

#define __ATOMIC(name)                                                                             \
  template <class T, class... A> T atomic##name(T *, A...);                                        \
  template <class T, class... A> T atomic##name##_block(T *, A...);                                \
  template <class T, class... A> T atomic##name##_system(T *, A...);
__ATOMIC(Add) __ATOMIC(Sub) __ATOMIC(Exch) __ATOMIC(Min) __ATOMIC(Max) __ATOMIC(Inc) __ATOMIC(Dec)
__ATOMIC(CAS) __ATOMIC(And) __ATOMIC(Or) __ATOMIC(Xor)
#undef __ATOMIC

#define __LOAD(name) template <class T> T __ld##name(const T *);
#define __STORE(name) template <class T, class U> void __st##name(T *, U);
__LOAD(g) __LOAD(ca) __LOAD(cg) __LOAD(cs) __LOAD(lu) __LOAD(cv)
__STORE(wb) __STORE(cg) __STORE(cs) __STORE(wt)
#undef __LOAD
#undef __STORE

#define __ORDER(R, A, B) R min(A, B); R max(A, B);
#define __ORDERS(S) __ORDER(S, S, S) __ORDER(unsigned S, unsigned S, unsigned S)                   \
  __ORDER(unsigned S, S, unsigned S) __ORDER(unsigned S, unsigned S, S)
__ORDERS(int) __ORDERS(long) __ORDERS(long long)
__ORDER(float, float, float) __ORDER(double, double, double)
__ORDER(double, float, double) __ORDER(double, double, float)
#undef __ORDER
#undef __ORDERS

// Results by type. The C library declares some of these names too, and its declarations win.
#define __INT(name) template <class... A> int name(A...);
#define __UINT(name) template <class... A> unsigned name(A...);
#define __LONG(name) template <class... A> long long name(A...);
#define __FLOAT(name) template <class... A> float name(A...);
#define __DOUBLE(name) template <class... A> double name(A...);
int __mul24(int, int);
unsigned __umul24(unsigned, unsigned), umin(unsigned, unsigned), umax(unsigned, unsigned);
__INT(__mulhi) __INT(__popc) __INT(__popcll) __INT(__clz) __INT(__clzll) __INT(__ffs) __INT(__ffsll)
__INT(__dp4a) __INT(__float_as_int) __INT(__float2int_rn) __INT(__float2int_rz)
__INT(__float2int_rd) __INT(__float2int_ru) __INT(__double2int_rn) __INT(__double2hiint)
__INT(__double2loint)
__UINT(__umulhi) __UINT(__brev) __UINT(__byte_perm) __UINT(__sad) __UINT(__usad)
__UINT(__funnelshift_l) __UINT(__funnelshift_r) __UINT(__float_as_uint) __UINT(__float2uint_rn)
__UINT(__float2uint_rz) __UINT(__vsub4) __UINT(__vsubss4) __UINT(__vadd4) __UINT(__vcmpne4)
__UINT(__vcmpeq4)
__LONG(__double_as_longlong) __LONG(__mul64hi) __LONG(__umul64hi) __LONG(__float2ll_rn)
__FLOAT(rsqrtf) __FLOAT(rcbrtf) __FLOAT(sinpif) __FLOAT(cospif) __FLOAT(normcdff) __FLOAT(erfinvf)
__FLOAT(__expf) __FLOAT(__exp10f) __FLOAT(__logf) __FLOAT(__log2f) __FLOAT(__log10f) __FLOAT(__powf)
__FLOAT(__sinf) __FLOAT(__cosf) __FLOAT(__tanf) __FLOAT(__sincosf) __FLOAT(__fdividef)
__FLOAT(fdividef) __FLOAT(__saturatef) __FLOAT(__fmaf_rn) __FLOAT(__fadd_rn) __FLOAT(__fsub_rn)
__FLOAT(__fmul_rn) __FLOAT(__fdiv_rn) __FLOAT(__frcp_rn) __FLOAT(__fsqrt_rn) __FLOAT(__frsqrt_rn)
__FLOAT(__int_as_float) __FLOAT(__uint_as_float) __FLOAT(__int2float_rn) __FLOAT(__uint2float_rn)
__DOUBLE(rsqrt) __DOUBLE(sinpi) __DOUBLE(cospi) __DOUBLE(normcdf) __DOUBLE(erfinv)
__DOUBLE(__longlong_as_double) __DOUBLE(__hiloint2double) __DOUBLE(__dadd_rn) __DOUBLE(__dmul_rn)
__DOUBLE(__fma_rn)
#undef __INT
#undef __UINT
#undef __LONG
#undef __FLOAT
#undef __DOUBLE

#define __FETCH(name) template <class T, class... A> T name(unsigned long long, A...);
__FETCH(tex1Dfetch) __FETCH(tex1D) __FETCH(tex2D) __FETCH(tex3D) __FETCH(tex2DLayered)
__FETCH(surf2Dread)
#undef __FETCH
template <class T, class... A> void surf2Dwrite(T, unsigned long long, A...);
