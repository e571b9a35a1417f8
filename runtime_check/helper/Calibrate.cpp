#include "runtime_check/core/Statistics.h"
#include "runtime_check/gpu/Chunk.h"
#include "runtime_check/gpu/Stopwatch.h"
#include "runtime_check/helper/Tasks.h"

#include <algorithm>

namespace cudalaunch::check {

void calibrate(const Queue &queue, Card &card) {
  const Stopwatch stopwatch(queue);
  const auto microseconds = [&](const std::function<void()> &enqueue) {
    const auto measure = [&](size_t) { return stopwatch.time(enqueue); };
    return medianOf(sampleInterleaved(1, measure, [] { return false; }).front()).value;
  };

  constexpr size_t kManyBlocks = 1 << 22;
  const double many = microseconds([&] { queue.launch("doNothing", kManyBlocks, 32); });
  card.launchUs = microseconds([&] { queue.launch("doNothing", 1, 32); });
  card.blockStartNs = (many - card.launchUs) * 1000 / kManyBlocks;

  size_t free = 0, total = 0;
  require(cuMemGetInfo(&free, &total), "asking for free memory");
  const size_t bytes = std::min<size_t>(1 << 30, free / 3 / kChunkBytes * kChunkBytes);
  const DeviceMemory from(bytes), to(bytes);
  // Zeros can move faster than real data.
  queue.launch("fillVaried", bytes / kChunkBytes, kChunkThreads, from.address(),
               uint64_t(bytes / sizeof(float)), Element::Float, uint32_t(sizeof(float)),
               uint64_t(0), uint64_t(0));
  for (const unsigned threads : {128, 256, 512}) {
    const double time = microseconds([&] {
      queue.launch("copyVectors", bytes / kVectorBytes / threads, threads, to.address(),
                   from.address());
    });
    const double gbs = 2 * double(bytes) / (time - card.launchUs) / 1000;
    card.dramEfficiency = std::max(card.dramEfficiency, gbs / card.bandwidthGbs);
  }
}

} // namespace cudalaunch::check
