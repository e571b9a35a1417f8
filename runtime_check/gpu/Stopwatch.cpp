#include "runtime_check/gpu/Stopwatch.h"

#include "runtime_check/gpu/Chunk.h"

namespace cudalaunch::check {
namespace {

GpuEvent makeEvent() {
  CUevent event = nullptr;
  require(cuEventCreate(&event, CU_EVENT_DEFAULT), "creating an event");
  return GpuEvent(event);
}

} // namespace

Stopwatch::Stopwatch(const Queue &queue) : queue_(queue), start_(makeEvent()), stop_(makeEvent()) {}

void Stopwatch::emptyCache() {
  // The cache does not always evict its oldest line, so once its size is not enough.
  const size_t bytes = 3 * size_t(queue_.attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE));
  if (!zeros_.address()) {
    zeros_ = DeviceMemory(bytes);
    require(cuMemsetD8Async(zeros_.address(), 0, bytes, queue_.stream()), "clearing memory");
  }
  queue_.launch("readThrough", bytes / kChunkBytes + 1, kChunkThreads, zeros_.address(),
                uint64_t(bytes / kVectorBytes));
}

void Stopwatch::coverLaunchDelay() const {
  constexpr int64_t kCycles = 100'000;
  queue_.launch("waitCycles", 1, 1, kCycles);
}

double Stopwatch::time(const std::function<void()> &enqueue) const {
  require(cuEventRecord(start_.get(), queue_.stream()), "recording an event");
  enqueue();
  require(cuEventRecord(stop_.get(), queue_.stream()), "recording an event");
  queue_.wait();
  float milliseconds = 0;
  require(cuEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading an event");
  return milliseconds * 1000.0;
}

} // namespace cudalaunch::check
