// Runs jobs in processes of their own. Clang can overflow its stack or spin on odd input, and that
// must cost one file, not the run.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace cudalaunch {

struct JobResult {
  bool succeeded = false;
  /// What the job returned, or why it failed.
  std::string bytes;
};

struct WorkerOptions {
  unsigned count = 1;
  unsigned timeoutSeconds = 0;
  /// A descriptor. Once it can be read, the jobs are dropped, and `done` hears of no more.
  int interruption = -1;
};

/// Runs `job(0)` to `job(jobs - 1)`, and hands each result to `done` in this process as it comes.
void runInWorkers(size_t jobs, const WorkerOptions &options,
                  const std::function<JobResult(size_t)> &job,
                  const std::function<void(size_t, JobResult)> &done);

} // namespace cudalaunch
