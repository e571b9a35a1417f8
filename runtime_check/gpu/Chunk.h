// What host code hands to the checker's own kernels. Memory is cut into chunks of one block each,
// so that a single launch covers any number of allocations.
#pragma once

#include "runtime_check/core/Element.h"

namespace cudalaunch::check {

inline constexpr unsigned kChunkBytes = 256 << 10, kChunkThreads = 256;
/// A chunk's three addresses agree modulo this.
inline constexpr unsigned kVectorBytes = 16;

struct Chunk {
  /// The program's memory, its copy from before the launch, and the original's result.
  uint64_t live, saved, expected;
  uint32_t bytes;
  Element element;
  /// The element's type is not the one that the source gives.
  bool isGuess = false;
};

struct ChunkDifference {
  uint32_t bytes;
  /// The largest error, and the largest right value among those that either launch wrote.
  double error, scale;
};

enum class Copy : uint8_t { LiveToSaved, LiveToExpected, SavedToLive };

struct AddressRange {
  uint64_t begin, end;
};

/// A program that is not position-independent has its data below this address. A value of a number
/// type that lies there is far more likely a size or an index.
inline constexpr uint64_t kSmallNumber = uint64_t(1) << 32;
/// The driver aligns allocations to this.
inline constexpr unsigned kGranuleBytes = 256;

struct PointerSearch {
  /// Two sorted arrays of `AddressRange`: allocations, and all that the process has mapped.
  uint64_t known, mapped;
  /// Zeroed words: one for each known range; `slots` for words that point to other mapped
  /// addresses, one to a granule; and one that is set if the slots are too few.
  uint64_t found;
  uint32_t knownCount, mappedCount, slots;
};

} // namespace cudalaunch::check
