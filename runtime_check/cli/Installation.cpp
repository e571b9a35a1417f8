#include "runtime_check/cli/Installation.h"

#include "runtime_check/core/Serialize.h"
#include "runtime_check/core/Support.h"

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;

fs::path privateFolder() { return ownFolder().parent_path() / "lib" / "cudalaunch"; }

} // namespace

fs::path ownFolder() { return fs::read_symlink("/proc/self/exe").parent_path(); }
std::string helper() { return privateFolder() / "gpu-helper"; }
std::string library() { return privateFolder() / "libcudalaunch-replay.so"; }

std::string lastLine(const Exit &exit) {
  const std::vector<std::string> lines = linesOf(exit.output);
  return lines.empty() ? "the GPU helper " + exit.describe() : lines.back();
}

Card askHelper(const std::string &task) {
  const Exit exit = run({{helper(), task, library()}});
  if (exit.succeeded())
    return deserialize<Card>(lastLine(exit));
  if (exit.output.find("libcuda.so.1: cannot open") != std::string::npos)
    throw Error("no NVIDIA driver is installed: libcuda.so.1 was not found");
  throw Error(lastLine(exit));
}

} // namespace cudalaunch::check
