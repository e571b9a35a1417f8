// The collectives of CUB. The extractor reads their template parameters by name.
#pragma once

namespace cub {

enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED, BLOCK_LOAD_VECTORIZE, BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED, BLOCK_STORE_VECTORIZE, BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};
enum WarpLoadAlgorithm { WARP_LOAD_DIRECT, WARP_LOAD_STRIPED, WARP_LOAD_VECTORIZE, WARP_LOAD_TRANSPOSE };
enum WarpStoreAlgorithm { WARP_STORE_DIRECT, WARP_STORE_STRIPED, WARP_STORE_VECTORIZE, WARP_STORE_TRANSPOSE };
enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

struct Sum {};
struct Min {};
struct Max {};

// The real storage is larger.
#define __COLLECTIVE(name) struct name { struct TempStorage { char bytes; }; name(); name(TempStorage &);
#define __LOAD                                                                                     \
  template <class I> void Load(I, T (&)[ItemsPerThread]);                                          \
  template <class I> void Load(I, T (&)[ItemsPerThread], int);                                     \
  template <class I, class D> void Load(I, T (&)[ItemsPerThread], int, D);
#define __STORE                                                                                    \
  template <class I> void Store(I, T (&)[ItemsPerThread]);                                         \
  template <class I> void Store(I, T (&)[ItemsPerThread], int);
#define __REDUCE                                                                                   \
  template <class V, class... A> T Sum(V &&, A...);                                                \
  template <class V, class... A> T Reduce(V &&, A...);
#define __SCAN(name) template <class... A> void name(A &&...);
#define __SCANS __SCAN(InclusiveSum) __SCAN(ExclusiveSum) __SCAN(InclusiveScan) __SCAN(ExclusiveScan)
#define __ROWS int BlockDimY = 1, int BlockDimZ = 1

template <class T, int BlockDimX, int ItemsPerThread, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, __ROWS>
__COLLECTIVE(BlockLoad) __LOAD };
template <class T, int BlockDimX, int ItemsPerThread, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, __ROWS>
__COLLECTIVE(BlockStore) __STORE };
template <class T, int BlockDimX, BlockReduceAlgorithm Algorithm = BLOCK_REDUCE_WARP_REDUCTIONS, __ROWS>
__COLLECTIVE(BlockReduce) __REDUCE };
template <class T, int BlockDimX, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, __ROWS>
__COLLECTIVE(BlockScan) __SCANS };
template <class T, int ItemsPerThread, WarpLoadAlgorithm Algorithm = WARP_LOAD_DIRECT, int LogicalWarpThreads = 32>
__COLLECTIVE(WarpLoad) __LOAD };
template <class T, int ItemsPerThread, WarpStoreAlgorithm Algorithm = WARP_STORE_DIRECT, int LogicalWarpThreads = 32>
__COLLECTIVE(WarpStore) __STORE };
template <class T, int LogicalWarpThreads = 32> __COLLECTIVE(WarpReduce) __REDUCE };
template <class T, int LogicalWarpThreads = 32> __COLLECTIVE(WarpScan) __SCANS };

#undef __COLLECTIVE
#undef __LOAD
#undef __STORE
#undef __REDUCE
#undef __SCAN
#undef __SCANS
#undef __ROWS

} // namespace cub
