// Tells whether the program's other threads run. Restoring host memory would undo what one wrote
// meanwhile, and nothing can stop a thread that makes no CUDA call.
#pragma once

#include <chrono>
#include <map>
#include <sys/types.h>

namespace cudalaunch::check {

/// The kernel's ID of the calling thread.
pid_t threadId();

class ThreadWatch {
public:
  /// Watches all threads but `exempt`, the one that asks, and the CUDA driver's.
  explicit ThreadWatch(pid_t exempt) : exempt_(exempt), times_(cpuTimes()) {}

  /// Waits for a moment in which none runs. False if there is none within `patience`.
  bool awaitQuiet(std::chrono::milliseconds patience);
  /// Whether one has run since that moment.
  bool anyRan() const { return cpuTimes() != times_; }

private:
  using Times = std::map<pid_t, std::chrono::nanoseconds>;
  Times cpuTimes() const;

  pid_t exempt_;
  Times times_;
};

} // namespace cudalaunch::check
