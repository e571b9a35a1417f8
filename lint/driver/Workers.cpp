#include "lint/driver/Workers.h"

#include "lint/parse/ParseOptions.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cudalaunch {
namespace {

constexpr int kJobFailed = 3;

struct Worker {
  size_t job;
  pid_t process;
  int pipe;
  std::string bytes;
};

[[noreturn]] void work(const std::function<JobResult()> &job, int pipe, unsigned timeoutSeconds) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(timeoutSeconds);
  JobResult result;
  llvm::thread(std::optional(kParserStackBytes), [&] { result = job(); }).join();
  llvm::raw_fd_ostream(pipe, false) << result.bytes;
  _exit(result.succeeded ? 0 : kJobFailed);
}

JobResult finish(Worker &worker, unsigned timeoutSeconds) {
  close(worker.pipe);
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, worker.process, &status, 0);
  if (WIFEXITED(status) && (WEXITSTATUS(status) == 0 || WEXITSTATUS(status) == kJobFailed))
    return {WEXITSTATUS(status) == 0, std::move(worker.bytes)};
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
    return {false,
            llvm::formatv("the analysis did not end within {0} s (see --timeout)", timeoutSeconds)};
  return {false, llvm::formatv("the analysis crashed ({0})",
                               WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "fatal error")};
}

} // namespace

void runInWorkers(size_t jobs, const WorkerOptions &options,
                  const std::function<JobResult(size_t)> &job,
                  const std::function<void(size_t, JobResult)> &done) {
  std::vector<Worker> workers;
  std::vector<char> chunk(size_t{1} << 16);
  for (size_t next = 0; next < jobs || !workers.empty();) {
    for (; next < jobs && workers.size() < options.count; ++next) {
      std::array<int, 2> ends = {};
      const pid_t process = pipe(ends.data()) == 0 ? fork() : -1;
      if (process < 0) {
        done(next, {false, "cannot start a worker: " + llvm::sys::StrError()});
        continue;
      }
      if (process == 0) {
        close(ends[0]);
        work([&] { return job(next); }, ends[1], options.timeoutSeconds);
      }
      close(ends[1]);
      workers.push_back({next, process, ends[0], {}});
    }
    std::vector<pollfd> pipes;
    pipes.reserve(workers.size() + 1);
    for (const Worker &worker : workers)
      pipes.push_back({worker.pipe, POLLIN, 0});
    pipes.push_back({options.interruption, POLLIN, 0});
    if (workers.empty() || poll(pipes.data(), pipes.size(), -1) < 0)
      continue;
    if (pipes.back().revents != 0) {
      for (Worker &worker : workers) {
        kill(worker.process, SIGKILL);
        finish(worker, options.timeoutSeconds);
      }
      return;
    }
    for (size_t i = workers.size(); i-- > 0;) {
      if (pipes[i].revents == 0)
        continue;
      const ssize_t count =
          llvm::sys::RetryAfterSignal(-1, read, workers[i].pipe, chunk.data(), chunk.size());
      if (count > 0) {
        workers[i].bytes.append(chunk.data(), count);
        continue;
      }
      done(workers[i].job, finish(workers[i], options.timeoutSeconds));
      workers.erase(workers.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
}

} // namespace cudalaunch
