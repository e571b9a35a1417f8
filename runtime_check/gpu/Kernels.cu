// The checker's own device code. It travels inside the binaries as a fatbin.
#include "runtime_check/core/ValueError.h"
#include "runtime_check/gpu/Chunk.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

using namespace cudalaunch::check;

namespace {

template <class T> __device__ T &at(uint64_t address) { return *reinterpret_cast<T *>(address); }

__device__ uint32_t differingBytes(uint8_t a, uint8_t b) { return a != b; }
__device__ uint32_t differingBytes(uint4 a, uint4 b) {
  return (__popc(__vcmpne4(a.x, b.x)) + __popc(__vcmpne4(a.y, b.y)) + __popc(__vcmpne4(a.z, b.z)) +
          __popc(__vcmpne4(a.w, b.w))) /
         8;
}

__device__ uint32_t firstAligned(const Chunk &chunk, uint32_t size) {
  return min(uint32_t(-chunk.live % size), chunk.bytes);
}

/// Calls `visit(offset, T())` over the chunk: with vectors where they are aligned, else bytes.
template <class Visit> __device__ void forEachPiece(const Chunk &chunk, Visit visit) {
  const uint32_t head = firstAligned(chunk, kVectorBytes);
  const uint32_t tail = chunk.bytes - (chunk.bytes - head) % kVectorBytes;
  for (uint32_t i = head + threadIdx.x * kVectorBytes; i < tail; i += blockDim.x * kVectorBytes)
    visit(i, uint4());
  if (threadIdx.x < head)
    visit(threadIdx.x, uint8_t());
  if (tail + threadIdx.x < chunk.bytes)
    visit(tail + threadIdx.x, uint8_t());
}

/// Numbers that are not negative sort like their bits.
__device__ void raiseTo(double &largest, double value) {
  atomicMax(reinterpret_cast<long long *>(&largest), __double_as_longlong(value));
}

/// Values under `smallest` are taken for integers, which must be equal.
template <class T, class Bits>
__device__ void measureError(const Chunk &chunk, ChunkDifference &difference, double smallest) {
  double error = 0, scale = 0;
  for (uint32_t i = firstAligned(chunk, sizeof(T)) + threadIdx.x * sizeof(T);
       i + sizeof(T) <= chunk.bytes; i += blockDim.x * sizeof(T)) {
    const double wanted = at<T>(chunk.expected + i), got = at<T>(chunk.live + i);
    const Bits wantedBits = at<Bits>(chunk.expected + i);
    const bool differs = wantedBits != at<Bits>(chunk.live + i);
    // The original may have written the very value that was there.
    if ((differs || wantedBits != at<Bits>(chunk.saved + i)) && isfinite(wanted))
      scale = fmax(scale, fabs(wanted));
    if (differs)
      error = fmax(error, errorBetween(got, wanted, smallest));
  }
  raiseTo(difference.error, error);
  raiseTo(difference.scale, scale);
}

__device__ uint64_t scramble(uint64_t x) {
  for (int i = 0; i < 3; ++i)
    x = (x ^ x >> 29) * 0x9e3779b97f4a7c15u;
  return x;
}

/// Which of the sorted ranges holds `word`; -1 for none.
__device__ int rangeAround(uint64_t word, uint64_t table, uint32_t count) {
  const AddressRange *ranges = &at<AddressRange>(table);
  if (count == 0 || word < ranges[0].begin || word >= ranges[count - 1].end)
    return -1;
  uint32_t low = 0, high = count;
  while (high - low > 1) {
    const uint32_t middle = (low + high) / 2;
    (ranges[middle].begin <= word ? low : high) = middle;
  }
  return word < ranges[low].end ? int(low) : -1;
}

/// A hash set with one word for each granule. The word after the slots tells of an overflow.
__device__ void insertGranule(unsigned long long *set, uint32_t slots, uint64_t word) {
  constexpr int kMostProbes = 64;
  const uint64_t granule = word / kGranuleBytes, hash = scramble(granule) >> 32;
  for (int probe = 0; probe < kMostProbes && !set[slots]; ++probe) {
    unsigned long long &slot = set[(hash + probe) % slots];
    const uint64_t held = slot ? slot : atomicCAS(&slot, 0, word);
    if (held == 0 || held / kGranuleBytes == granule)
      return;
  }
  set[slots] = 1;
}

__device__ uint64_t threadIndex() { return uint64_t(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ uint64_t threadCount() { return uint64_t(gridDim.x) * blockDim.x; }

} // namespace

extern "C" {

/// Writes only what differs, which spares memory that is mapped read-only.
__global__ void copyChunks(const Chunk *chunks, Copy copy) {
  const Chunk chunk = chunks[blockIdx.x];
  const uint64_t from = copy == Copy::SavedToLive ? chunk.saved : chunk.live;
  const uint64_t to = copy == Copy::SavedToLive   ? chunk.live
                      : copy == Copy::LiveToSaved ? chunk.saved
                                                  : chunk.expected;
  forEachPiece(chunk, [&](uint32_t offset, auto piece) {
    piece = at<decltype(piece)>(from + offset);
    if (differingBytes(piece, at<decltype(piece)>(to + offset)))
      at<decltype(piece)>(to + offset) = piece;
  });
}

__global__ void compareChunks(const Chunk *chunks, ChunkDifference *differences) {
  __shared__ ChunkDifference difference;
  const Chunk chunk = chunks[blockIdx.x];
  if (threadIdx.x == 0)
    difference = {};
  __syncthreads();
  uint32_t bytes = 0;
  forEachPiece(chunk, [&](uint32_t offset, auto piece) {
    using Piece = decltype(piece);
    bytes += differingBytes(at<Piece>(chunk.live + offset), at<Piece>(chunk.expected + offset));
  });
  if (bytes)
    atomicAdd(&difference.bytes, bytes);
  __syncthreads();

  if (difference.bytes || chunk.expected != chunk.saved) {
    if (chunk.element == Element::Half)
      measureError<__half, uint16_t>(chunk, difference, 0);
    else if (chunk.element == Element::BFloat16)
      measureError<__nv_bfloat16, uint16_t>(chunk, difference, 0);
    else if (chunk.element == Element::Double)
      measureError<double, uint64_t>(chunk, difference, chunk.isGuess ? 0x1p-1022 : 0);
    else if (chunk.element != Element::Integer)
      measureError<float, uint32_t>(chunk, difference,
                                    chunk.element == Element::Unknown ? 0x1p-126 : 0);
    else if (bytes)
      raiseTo(difference.error, INFINITY);
  }
  __syncthreads();
  if (threadIdx.x == 0)
    differences[blockIdx.x] = difference;
}

/// Flips some of the last two bits of each saved floating-point value; a second run flips them
/// back. The bits depend on the address, so that an input and its copy come to differ.
__global__ void toggleNoise(const Chunk *chunks) {
  const Chunk chunk = chunks[blockIdx.x];
  const uint32_t size = chunk.element == Element::Double  ? 8
                        : chunk.element == Element::Float ? 4
                                                          : 2;
  for (uint32_t i = firstAligned(chunk, size) + threadIdx.x * size; i + size <= chunk.bytes;
       i += blockDim.x * size)
    at<uint8_t>(chunk.saved + i) ^= scramble(chunk.live + i) >> 62;
}

/// Notes where the words in the chunks point.
__global__ void findPointers(const Chunk *chunks, PointerSearch search) {
  const Chunk chunk = chunks[blockIdx.x];
  auto *found = reinterpret_cast<unsigned long long *>(search.found);
  const uint64_t lowest = chunk.element == Element::Unknown ? 1 : kSmallNumber;
  for (uint32_t i = firstAligned(chunk, 8) + threadIdx.x * 8; i + 8 <= chunk.bytes;
       i += blockDim.x * 8) {
    const uint64_t word = at<uint64_t>(chunk.live + i);
    if (const int range = rangeAround(word, search.known, search.knownCount); range >= 0)
      found[range] = at<AddressRange>(search.known + range * sizeof(AddressRange)).begin;
    else if (word >= lowest && rangeAround(word, search.mapped, search.mappedCount) >= 0)
      insertGranule(found + search.knownCount, search.slots, word);
  }
}

/// Reads the buffer. The store never happens to zeros, but keeps the loads alive.
__global__ void readThrough(uint4 *zeros, uint64_t count) {
  uint32_t seen = 0;
  for (uint64_t i = threadIndex(); i < count; i += threadCount())
    seen |= differingBytes(zeros[i], uint4());
  if (seen)
    zeros[0].x = seen;
}

__global__ void waitCycles(int64_t cycles) {
  for (const int64_t start = clock64(); clock64() - start < cycles;) {
  }
}

/// Floating-point values lie between 0.5 and 1.5, and integers under `limit`.
__global__ void fillVaried(uint64_t buffer, uint64_t count, Element element, uint32_t bytes,
                           uint64_t limit, uint64_t seed) {
  for (uint64_t i = threadIndex(); i < count; i += threadCount()) {
    const uint64_t random = scramble(i + (seed << 40)) >> 32, address = buffer + i * bytes;
    const double value = 0.5 + double(random) * 0x1p-32;
    if (element == Element::Integer)
      for (uint32_t byte = 0; byte < bytes; ++byte)
        at<uint8_t>(address + byte) = byte < 8 ? random % limit >> 8 * byte : 0;
    else if (element == Element::Half)
      at<__half>(address) = value;
    else if (element == Element::BFloat16)
      at<__nv_bfloat16>(address) = value;
    else if (element == Element::Double)
      at<double>(address) = value;
    else
      at<float>(address) = float(value);
  }
}

__global__ void doNothing() {}

__global__ void copyVectors(uint4 *to, const uint4 *from) {
  to[threadIndex()] = from[threadIndex()];
}
}
