#pragma once

#include <cuda_fp16.h>

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  static constexpr int num_elements = 8;
  T x[num_elements];
};

template <class F, class T> void fill_fragment(F &, T);
template <class F, class T> void load_matrix_sync(F &, const T *, unsigned);
template <class F, class T> void load_matrix_sync(F &, const T *, unsigned, layout_t);
template <class F, class T> void store_matrix_sync(T *, const F &, unsigned, layout_t);
template <class C, class A, class B> void mma_sync(C &, const A &, const B &, const C &);

} // namespace nvcuda::wmma
