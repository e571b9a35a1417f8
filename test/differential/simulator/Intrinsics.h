// CUDA's functions on integers, with just the overloads that CUDA has, so that a call which nvcc
// would refuse does not compile here either.
#pragma once

#include "Cuda.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define MIN_AND_MAX(Result, A, B)                                                                  \
  inline Result min(A a, B b) { return (Result)a < (Result)b ? a : b; }                            \
  inline Result max(A a, B b) { return (Result)a < (Result)b ? b : a; }

#define SHUFFLES(T)                                                                                \
  inline T __shfl_sync(unsigned mask, T value, int from, int width = 32) {                         \
    const unsigned source = (sim::lane() & -width) | (from & (width - 1));                         \
    return static_cast<T>(sim::meet(sim::WarpCall::Shuffle, mask, value, source));                 \
  }                                                                                                \
  inline T __shfl_down_sync(unsigned mask, T value, unsigned by, int width = 32) {                 \
    const unsigned own = sim::lane(), source = own + by > (own | (width - 1)) ? own : own + by;    \
    return static_cast<T>(sim::meet(sim::WarpCall::ShuffleDown, mask, value, source));             \
  }                                                                                                \
  inline T __shfl_xor_sync(unsigned mask, T value, int bits, int width = 32) {                     \
    const unsigned own = sim::lane(), other = own ^ (bits & 31);                                   \
    const unsigned source = other > (own | (width - 1)) ? own : other;                             \
    return static_cast<T>(sim::meet(sim::WarpCall::ShuffleXor, mask, value, source));              \
  }

#define FOR_BOTH_SIGNS(T)                                                                          \
  MIN_AND_MAX(T, T, T)                                                                             \
  MIN_AND_MAX(unsigned T, unsigned T, T)                                                           \
  MIN_AND_MAX(unsigned T, T, unsigned T)                                                           \
  MIN_AND_MAX(unsigned T, unsigned T, unsigned T)                                                  \
  SHUFFLES(T)                                                                                      \
  SHUFFLES(unsigned T)

#define ATOMIC(name, T, result)                                                                    \
  UNCHECKED inline T name(T *address, T value) {                                                   \
    sim::accessAtomically(address, sizeof value);                                                  \
    const T old = *address;                                                                        \
    *address = result;                                                                             \
    return old;                                                                                    \
  }

#define ATOMICS(T)                                                                                 \
  ATOMIC(atomicMin, T, min(old, value))                                                            \
  ATOMIC(atomicMax, T, max(old, value))                                                            \
  ATOMIC(atomicAnd, T, (old & value))                                                              \
  ATOMIC(atomicOr, T, old | value)                                                                 \
  ATOMIC(atomicXor, T, old ^ value)
// NOLINTEND(bugprone-macro-parentheses)

FOR_BOTH_SIGNS(int)
FOR_BOTH_SIGNS(long)
FOR_BOTH_SIGNS(long long)

ATOMICS(int)
ATOMICS(unsigned)
ATOMICS(long long)
ATOMICS(unsigned long long)
ATOMIC(atomicAdd, int, old + value)
ATOMIC(atomicAdd, unsigned, old + value)
ATOMIC(atomicAdd, unsigned long long, old + value)
ATOMIC(atomicExch, int, value)
ATOMIC(atomicExch, unsigned, value)
ATOMIC(atomicExch, unsigned long long, value)
ATOMIC(atomicSub, int, old - value)
ATOMIC(atomicSub, unsigned, old - value)
ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)

inline void __syncwarp(unsigned mask = ~0U) { sim::meet(sim::WarpCall::Sync, mask, 0, 0); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
