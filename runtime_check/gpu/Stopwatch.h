// Times work on the GPU by a pair of events.
#pragma once

#include "runtime_check/gpu/Driver.h"

#include <functional>

namespace cudalaunch::check {

class Stopwatch {
public:
  explicit Stopwatch(const Queue &queue);

  /// Queues work that fills the L2 cache with clean lines of no use to anyone.
  void emptyCache();
  /// Keeps the GPU busy while the host queues what follows, whose delay then goes untimed.
  void coverLaunchDelay() const;
  /// Microseconds taken by what `enqueue` puts on the queue's stream.
  double time(const std::function<void()> &enqueue) const;

private:
  const Queue &queue_;
  GpuEvent start_, stop_;
  DeviceMemory zeros_;
};

} // namespace cudalaunch::check
