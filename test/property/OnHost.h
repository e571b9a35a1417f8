// Enough of CUDA to run a kernel on the host, and a plain count of what its warps touch. It shares
// nothing with the linter's model.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <map>
#include <set>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names.
#define __global__
#define __device__

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

inline dim3 threadIdx, blockIdx, blockDim, gridDim;
using std::max; // NOLINT(misc-unused-using-decls)
using std::min; // NOLINT(misc-unused-using-decls)

template <class Body> void forEachIndex(dim3 &index, dim3 extents, Body body) {
  for (index.z = 0; index.z < extents.z; ++index.z)
    for (index.y = 0; index.y < extents.y; ++index.y)
      for (index.x = 0; index.x < extents.x; ++index.x)
        body();
}

template <class Kernel> void launch(dim3 grid, dim3 block, Kernel kernel) {
  gridDim = grid;
  blockDim = block;
  forEachIndex(blockIdx, grid, [&] { forEachIndex(threadIdx, block, kernel); });
}

/// The byte addresses of each request: by block, warp and iteration.
inline std::map<std::array<unsigned, 3>, std::set<int64_t>> requests;

inline void touch(int64_t address, unsigned iteration) {
  const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (blockIdx.x != 0 && blockIdx.x + 1 != gridDim.x)
    requests[{blockIdx.x, rank / 32, iteration}].insert(address);
}

/// Prints the mean sectors and wavefronts of the requests so far, and forgets them.
inline void printCounts() {
  double sectorSum = 0;
  double wavefrontSum = 0;
  for (const auto &[request, addresses] : requests) {
    std::set<int64_t> sectors;
    std::array<std::set<int64_t>, 32> banks;
    size_t wavefronts = 0;
    for (const int64_t address : addresses) {
      sectors.insert(address / 32);
      banks.at(address / 4 % 32).insert(address / 4);
      wavefronts = std::max(wavefronts, banks.at(address / 4 % 32).size());
    }
    sectorSum += static_cast<double>(sectors.size());
    wavefrontSum += static_cast<double>(wavefronts);
  }
  const auto count = static_cast<double>(std::max<size_t>(requests.size(), 1));
  std::printf("%f %f\n", sectorSum / count, wavefrontSum / count);
  requests.clear();
}

/// A sum over the stores so far that does not depend on their order.
inline uint64_t storeSum = 0;

/// Stands for an array. Its element is its index, and a store goes into the sum.
struct Recorded {
  struct Element {
    int64_t index;
    void operator=(int64_t value) const { // NOLINT(misc-unconventional-assign-operator)
      const uint64_t mixed = (index * 1'000'003 + value) * 0x9E3779B97F4A7C15U;
      storeSum += mixed ^ mixed >> 29;
    }
    operator int64_t() const { return index; }
  };
  Element operator[](int64_t index) const { return {index}; }
};
