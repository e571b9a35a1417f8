#include "runtime_check/replay/Snapshot.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cudalaunch::check {
namespace {

/// Gives each chunk a place in a new allocation, aligned as its live memory is.
DeviceMemory allocateCopies(const std::vector<Chunk *> &chunks, uint64_t Chunk::*place) {
  uint64_t bytes = 0;
  for (Chunk *chunk : chunks)
    bytes += (chunk->live - bytes) % kVectorBytes + chunk->bytes;
  DeviceMemory memory(bytes);
  uint64_t next = memory.address();
  for (Chunk *chunk : chunks) {
    chunk->*place = next + (chunk->live - next) % kVectorBytes;
    next = chunk->*place + chunk->bytes;
  }
  return memory;
}

} // namespace

Snapshot::Snapshot(const Queue &queue, std::vector<Buffer> buffers)
    : queue_(queue), buffers_(std::move(buffers)) {
  for (size_t i = 0; i < buffers_.size(); ++i) {
    std::ranges::copy(chunksOf(buffers_[i]), std::back_inserter(chunks_));
    bufferOfChunk_.resize(chunks_.size(), i);
  }
  std::vector<Chunk *> all(chunks_.size());
  std::ranges::transform(chunks_, all.begin(), [](Chunk &chunk) { return &chunk; });
  saved_ = allocateCopies(all, &Chunk::saved);
  for (Chunk &chunk : chunks_)
    chunk.expected = chunk.saved;
  table_ = queue_.upload(chunks_);
  differences_ = DeviceMemory(chunks_.size() * sizeof(ChunkDifference));
  copy(table_, chunks_.size(), Copy::LiveToSaved);
}

bool Snapshot::keepResult() {
  const std::vector<ChunkDifference> differences = compareChunks();
  std::vector<Chunk *> changed;
  for (size_t i = 0; i < chunks_.size(); ++i)
    if (differences[i].bytes > 0)
      changed.push_back(&chunks_[i]);
  expected_ = allocateCopies(changed, &Chunk::expected);
  std::vector<Chunk> changedChunks(changed.size());
  std::ranges::transform(changed, changedChunks.begin(), [](Chunk *chunk) { return *chunk; });
  table_ = queue_.upload(chunks_);
  changedTable_ = queue_.upload(changedChunks);
  changedCount_ = changed.size();
  copy(changedTable_, changedCount_, Copy::LiveToExpected);
  return changedCount_ > 0;
}

std::vector<Difference> Snapshot::compare() const {
  const std::vector<ChunkDifference> ofChunks = compareChunks();
  std::vector<Difference> differences(buffers_.size());
  std::vector<double> scales(buffers_.size());
  for (size_t i = 0; i < chunks_.size(); ++i) {
    const size_t buffer = bufferOfChunk_[i];
    differences[buffer].bytes += ofChunks[i].bytes;
    differences[buffer].error = std::max(differences[buffer].error, ofChunks[i].error);
    scales[buffer] = std::max(scales[buffer], ofChunks[i].scale);
  }
  for (size_t i = 0; i < differences.size(); ++i) {
    auto &[bytes, error] = differences[i];
    // Floats with other bits and no error are NaNs, or zeros of another sign.
    if (bytes > 0 && (error > 0 || buffers_[i].element == Element::Unknown))
      error = scales[i] > 0 ? error / scales[i] : HUGE_VAL;
  }
  return differences;
}

void Snapshot::reinterpret(size_t buffer, Element element) {
  for (size_t i = 0; i < chunks_.size(); ++i)
    if (bufferOfChunk_[i] == buffer) {
      chunks_[i].element = element;
      chunks_[i].isGuess = true;
    }
  queue_.wait();
  table_ = queue_.upload(chunks_);
}

bool Snapshot::addNoise() {
  std::vector<Chunk> noisy = chunks_;
  std::erase_if(noisy, [](const Chunk &chunk) { return chunk.element <= Element::Integer; });
  noisyTable_ = queue_.upload(noisy);
  queue_.launch("toggleNoise", noisy.size(), kChunkThreads, noisyTable_.address());
  noisyCount_ = noisy.size();
  return noisyCount_ > 0;
}

void Snapshot::removeNoise() {
  queue_.launch("toggleNoise", std::exchange(noisyCount_, 0), kChunkThreads, noisyTable_.address());
}

void Snapshot::restore() const { copy(table_, chunks_.size(), Copy::SavedToLive); }
void Snapshot::restoreResult() const { copy(changedTable_, changedCount_, Copy::SavedToLive); }

std::vector<ChunkDifference> Snapshot::compareChunks() const {
  queue_.launch("compareChunks", chunks_.size(), kChunkThreads, table_.address(),
                differences_.address());
  return queue_.download<ChunkDifference>(differences_, chunks_.size());
}

void Snapshot::copy(const DeviceMemory &table, size_t count, Copy direction) const {
  queue_.launch("copyChunks", count, kChunkThreads, table.address(), direction);
}

} // namespace cudalaunch::check
