#include "runtime_check/replay/Callers.h"

#include "runtime_check/core/Process.h"
#include "runtime_check/core/Support.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <map>
#include <mutex>
#include <span>
#include <unistd.h>

namespace cudalaunch::check {
namespace {

/// Enough to get past CUPTI, the driver, the runtime and nvcc's stubs.
constexpr int kFrames = 24;

std::vector<SourceLine> linesAt(void *returnAddress) {
  Dl_info info;
  link_map *object = nullptr;
  if (!dladdr1(returnAddress, &info, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP))
    return {};
  const std::string path = *object->l_name ? object->l_name : format("/proc/%d/exe", getpid());
  if (path.find("/libcu") != std::string::npos)
    return {};
  // One byte back is inside the call, whose line is wanted.
  const uintptr_t offset = reinterpret_cast<uintptr_t>(returnAddress) - object->l_addr - 1;
  std::vector<SourceLine> lines;
  try {
    for (const std::string &line :
         linesOf(run({{"addr2line", "--inlines", "-e", path, format("%zx", offset)}}).output))
      if (const size_t colon = line.rfind(':'); colon != std::string::npos)
        lines.push_back({line.substr(0, colon), int(strtol(&line[colon + 1], nullptr, 10))});
  } catch (const Error &) {
    return {};
  }
  return lines;
}

} // namespace

std::vector<SourceLine> callers() {
  static std::mutex mutex;
  // Never destroyed: a program may launch while it exits.
  static auto &known = *new std::map<void *, std::vector<SourceLine>>;
  void *frames[kFrames];
  const int count = backtrace(frames, kFrames);
  const std::scoped_lock lock(mutex);
  std::vector<SourceLine> lines;
  for (void *frame : std::span(frames, count)) {
    if (!known.contains(frame))
      known[frame] = linesAt(frame);
    lines.insert(lines.end(), known[frame].begin(), known[frame].end());
  }
  return lines;
}

} // namespace cudalaunch::check
