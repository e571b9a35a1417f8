#pragma once

#include <cuda_fp16.h>

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

template <class T> struct helper_traits {
  using storage_element_type = T;
};
template <> struct helper_traits<precision::tf32> {
  using storage_element_type = float;
};

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  static constexpr int num_elements = 8;
  typename helper_traits<T>::storage_element_type x[num_elements];
};

float __float_to_tf32(float);
template <class F, class T> void fill_fragment(F &, T);
template <class F, class T> void load_matrix_sync(F &, const T *, unsigned);
template <class F, class T> void load_matrix_sync(F &, const T *, unsigned, layout_t);
template <class F, class T> void store_matrix_sync(T *, const F &, unsigned, layout_t);
template <class C, class A, class B> void mma_sync(C &, const A &, const B &, const C &);

} // namespace nvcuda::wmma
