// A crash kills the CUDA context, and a kernel that hangs cannot be called back. In both cases the
// watchdog writes down what was running and ends the process; the checker then runs it again.
#pragma once

#include "runtime_check/core/Journal.h"

#include <chrono>
#include <functional>
#include <mutex>

namespace cudalaunch::check {

class Watchdog {
public:
  Watchdog(std::string journal, int site) : journal_(std::move(journal)), site_(site) {}

  /// Runs `work` on a thread of its own, while this one keeps the time.
  void watch(const std::function<void()> &work);

  /// Starts a step that may take `seconds`. Without a trial, a failure is held against the site.
  void step(double seconds, std::string activity, std::optional<Trial> trial = {});
  [[noreturn]] void abandon(Status status, const std::string &detail);

private:
  std::string journal_;
  int site_;
  std::recursive_mutex mutex_;
  std::string activity_;
  std::optional<Trial> trial_;
  std::chrono::steady_clock::time_point start_;
  std::optional<double> seconds_;
};

} // namespace cudalaunch::check
