#include "lint/workers/Workers.h"

#include "lint/support/Stack.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <list>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cudalaunch {
namespace {

constexpr int kJobFailed = 3, kOutOfMemory = 4;
constexpr int kTickMilliseconds = 250;

struct Worker {
  size_t job;
  pid_t process;
  int pipe;
  std::string bytes;
};

void setLimits(const WorkerOptions &options) {
  // Unlike SIGKILL, this lets LLVM remove a cache entry that is being written.
  std::signal(SIGTERM, SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  alarm(options.timeoutSeconds);
  if (options.memoryMib != 0) {
    const rlim_t bytes = (rlim_t{options.memoryMib} << 20) + kParserStackBytes;
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_DATA, &limit);
  }
  std::set_new_handler([] { _exit(kOutOfMemory); });
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { _exit(kOutOfMemory); });
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
}

[[noreturn]] void work(const std::function<JobResult()> &job, int pipe,
                       const WorkerOptions &options) {
  setLimits(options);
  JobResult result;
  llvm::thread(std::optional(kParserStackBytes), [&] { result = job(); }).join();
  llvm::raw_fd_ostream(pipe, false) << result.bytes;
  _exit(result.end == JobResult::Done ? 0 : kJobFailed);
}

JobResult finish(Worker &worker, const WorkerOptions &options) {
  close(worker.pipe);
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, worker.process, &status, 0);
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  if (code == 0 || code == kJobFailed)
    return {code == 0 ? JobResult::Done : JobResult::Failed, std::move(worker.bytes)};
  if (code == kOutOfMemory)
    return {JobResult::PastLimit, "the analysis ran out of memory (see --max-memory)"};
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
    return {JobResult::PastLimit,
            llvm::formatv("the analysis did not end within {0} s (see --timeout)",
                          options.timeoutSeconds)};
  return {JobResult::Crashed,
          llvm::formatv("the analysis crashed ({0})",
                        WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "fatal error")};
}

std::optional<Worker> start(const Jobs &jobs, size_t index, const WorkerOptions &options) {
  jobs.prepare(index);
  std::array<int, 2> ends = {-1, -1};
  // A compiler that the job starts must not keep the pipe open.
  const pid_t process = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (process == 0) {
    close(ends[0]);
    work([&] { return jobs.run(index); }, ends[1], options);
  }
  if (process < 0) {
    jobs.done(index, {JobResult::Failed, "cannot start a worker: " + llvm::sys::StrError()});
    close(ends[0]);
  }
  close(ends[1]);
  return process < 0 ? std::nullopt : std::optional(Worker{index, process, ends[0], {}});
}

} // namespace

void runInWorkers(const Jobs &jobs, const WorkerOptions &options) {
  std::vector<Worker> workers;
  std::vector<char> chunk(size_t{1} << 16);
  const auto all = llvm::seq(jobs.count);
  for (std::list<size_t> waiting(all.begin(), all.end()); !waiting.empty() || !workers.empty();
       jobs.tick()) {
    while (!waiting.empty() && workers.size() < options.count) {
      auto next = llvm::find_if_not(waiting, jobs.prefersToWait);
      next = next == waiting.end() ? waiting.begin() : next;
      if (std::optional<Worker> worker = start(jobs, *next, options))
        workers.push_back(std::move(*worker));
      waiting.erase(next);
    }
    std::vector<pollfd> pipes;
    pipes.reserve(workers.size() + 1);
    for (const Worker &worker : workers)
      pipes.push_back({worker.pipe, POLLIN, 0});
    pipes.push_back({options.interruption, POLLIN, 0});
    if (workers.empty() || poll(pipes.data(), pipes.size(), kTickMilliseconds) <= 0)
      continue;
    if (pipes.back().revents != 0) {
      for (Worker &worker : workers) {
        kill(worker.process, SIGKILL);
        finish(worker, options);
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
      jobs.done(workers[i].job, finish(workers[i], options));
      workers.erase(workers.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
}

} // namespace cudalaunch
