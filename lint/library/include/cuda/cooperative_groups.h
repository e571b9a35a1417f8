#pragma once

namespace cooperative_groups {

struct thread_group {
  void sync() const;
  unsigned thread_rank() const, size() const, num_threads() const;
};
struct thread_block : thread_group {
  dim3 thread_index() const, group_index() const, group_dim() const, dim_threads() const;
};
struct grid_group {
  void sync() const;
  unsigned long long thread_rank() const, size() const, num_threads() const, block_rank() const,
      num_blocks() const;
  dim3 thread_index() const, block_index() const, group_dim() const, dim_blocks() const;
};
struct coalesced_group : thread_group {
  unsigned meta_group_rank() const, meta_group_size() const, ballot(int) const;
  int any(int) const, all(int) const;
  template <class T> T shfl(T, int) const;
  template <class T> T shfl_up(T, int) const;
  template <class T> T shfl_down(T, int) const;
  template <class T> T shfl_xor(T, int) const;
};
template <unsigned Size, class Parent = void> struct thread_block_tile : coalesced_group {
  template <class P> thread_block_tile(const thread_block_tile<Size, P> &);
  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
};

thread_block this_thread_block();
grid_group this_grid();
coalesced_group coalesced_threads();
template <unsigned Size, class Parent> thread_block_tile<Size, Parent> tiled_partition(const Parent &);
thread_group tiled_partition(const thread_group &, unsigned);
template <class Group> void sync(const Group &);

template <class Group, class T, class Size> void memcpy_async(const Group &, T *, const T *, const Size &);
template <class Group> void wait(const Group &);
template <unsigned Stage, class Group> void wait_prior(const Group &);

template <class T> struct plus {};
template <class T> struct less {};
template <class T> struct greater {};
template <class Group, class T, class Op> T reduce(const Group &, T, Op);

} // namespace cooperative_groups
