// Runs jobs in processes of their own. Clang can overflow its stack or spin on odd input, and that
// must cost one file, not the run.
#pragma once

#include "lint/facts/Encoding.h"

namespace cudalaunch {

struct JobResult {
  enum End : uint8_t { Done, Failed, Crashed, PastLimit };
  End end = Failed;
  /// What the job returned, or why it did not.
  std::string bytes;

  template <class T> std::optional<T> as() const {
    return end == Done ? decode<T>(bytes) : std::nullopt;
  }
  /// Why `as` gave nothing.
  std::string problem() const { return end == Done ? "the worker's answer is damaged" : bytes; }
};

struct WorkerOptions {
  unsigned count = 1;
  /// Each for one worker, and 0 for no limit.
  unsigned timeoutSeconds = 0, memoryMib = 0;
  /// A descriptor. Once it can be read, the jobs are dropped, and `done` hears of no more.
  int interruption = -1;
};

/// Only `run` is called in the worker.
struct Jobs {
  size_t count = 1;
  std::function<JobResult(size_t)> run;
  std::function<void(size_t, JobResult)> done;
  /// Just before a job's worker is forked.
  std::function<void(size_t)> prepare = [](size_t) {};
  /// Whether the job is better started later. It is passed over while there are others.
  std::function<bool(size_t)> prefersToWait = [](size_t) { return false; };
  /// A few times a second.
  std::function<void()> tick = [] {};
};

void runInWorkers(const Jobs &jobs, const WorkerOptions &options);

} // namespace cudalaunch
