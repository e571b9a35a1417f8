// The program's memory as it was before a launch, and as the original launch leaves it. Both copies
// stay on the GPU, and the second holds only the chunks that the launch changed.
#pragma once

#include "runtime_check/core/Comparison.h"
#include "runtime_check/replay/Buffers.h"

namespace cudalaunch::check {

class Snapshot {
public:
  Snapshot(const Queue &queue, std::vector<Buffer> buffers);

  const std::vector<Buffer> &buffers() const { return buffers_; }

  /// Takes the present memory for the right result. False if nothing has changed.
  bool keepResult();
  /// The present memory against the right result, for each buffer.
  std::vector<Difference> compare() const;
  void reinterpret(size_t buffer, Element element);

  /// Changes the last bits of the saved values that are known to be floating-point, until
  /// `removeNoise`. False if there are none. Integers are spared, since they may be indices.
  bool addNoise();
  void removeNoise();

  /// Both only queue the work. The second is enough after a launch whose result was right.
  void restore() const;
  void restoreResult() const;

private:
  std::vector<ChunkDifference> compareChunks() const;
  void copy(const DeviceMemory &table, size_t count, Copy direction) const;

  const Queue &queue_;
  std::vector<Buffer> buffers_;
  std::vector<Chunk> chunks_;
  std::vector<size_t> bufferOfChunk_;
  size_t changedCount_ = 0, noisyCount_ = 0;
  DeviceMemory saved_, expected_, table_, changedTable_, noisyTable_, differences_;
};

} // namespace cudalaunch::check
