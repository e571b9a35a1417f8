#include "runtime_check/core/ThreadWatch.h"

#include <ctime>
#include <filesystem>
#include <fstream>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

namespace cudalaunch::check {
namespace {

using namespace std::chrono;

constexpr milliseconds kQuietTime{20};

/// The driver names its threads `cuda-EvtHandlr`, and `cuda` with eleven hexadecimal digits.
bool isDrivers(const std::string &name) {
  return name == "cuda-EvtHandlr" ||
         (name.size() == 15 && name.starts_with("cuda") &&
          name.find_first_not_of("0123456789abcdef", 4) == std::string::npos);
}

/// As `pthread_getcpuclockid` gives it, which takes no thread id.
clockid_t cpuClockOf(pid_t thread) { return clockid_t(~unsigned(thread) << 3 | 6); }

} // namespace

// glibc 2.28 has no gettid.
pid_t threadId() { return pid_t(syscall(SYS_gettid)); }

bool ThreadWatch::awaitQuiet(milliseconds patience) {
  for (const auto start = steady_clock::now(); steady_clock::now() - start < patience;) {
    times_ = cpuTimes();
    if (times_.empty())
      return true;
    std::this_thread::sleep_for(kQuietTime);
    if (!anyRan())
      return true;
  }
  return false;
}

ThreadWatch::Times ThreadWatch::cpuTimes() const {
  Times times;
  for (const auto &task : std::filesystem::directory_iterator("/proc/self/task")) {
    const pid_t thread = std::stoi(task.path().filename());
    std::string name;
    std::getline(std::ifstream(task.path() / "comm"), name);
    if (timespec time{}; thread != exempt_ && thread != threadId() && !isDrivers(name) &&
                         clock_gettime(cpuClockOf(thread), &time) == 0)
      times[thread] = seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
  }
  return times;
}

} // namespace cudalaunch::check
