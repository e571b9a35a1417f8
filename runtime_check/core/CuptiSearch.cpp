#include "runtime_check/core/CuptiSearch.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <glob.h>
#include <sstream>

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;

/// NVIDIA's installer, conda, and the pip packages: `cuda_cupti` for CUDA 12, `cu13` for CUDA 13.
constexpr const char *kFolders =
    "/{lib64,extras/CUPTI/lib64,lib,lib*/python3*/*-packages/nvidia/*/lib}/";

std::string literally(const std::string &path) {
  std::string pattern;
  for (const char letter : path)
    pattern.append(strchr("\\*?[{},", letter) ? "\\" : "").push_back(letter);
  return pattern;
}

/// As patterns.
std::vector<std::string> prefixes(const std::string &ownPrefix) {
  std::vector<std::string> all;
  // A relative one would load code from wherever the program happens to run.
  const auto add = [&](const fs::path &prefix) {
    if (prefix.is_absolute())
      all.push_back(literally(prefix));
  };
  std::error_code absent;
  // An environment's Python is a link, so only the name that it was started by tells which it is.
  if (const fs::path program = program_invocation_name; program.has_parent_path())
    add(fs::absolute(program.parent_path(), absent) / "..");
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const char *folder = getenv(variable))
      add(folder);
  add(ownPrefix);
  const char *path = getenv("PATH");
  std::istringstream folders(path ? path : "");
  for (std::string entry; std::getline(folders, entry, ':');)
    if (const fs::path folder = entry; folder.is_absolute()) {
      add(fs::canonical(folder / "nvcc", absent).parent_path().parent_path());
      add(folder / "..");
    }
  all.emplace_back("/usr/local/cuda*");
  return all;
}

} // namespace

std::vector<std::string> cuptiFiles(const std::string &soname, const std::string &ownPrefix) {
  std::vector<std::string> files;
  for (const std::string &prefix : prefixes(ownPrefix)) {
    glob_t found{};
    if (glob((prefix + kFolders + soname).c_str(), GLOB_BRACE, nullptr, &found) == 0)
      files.insert(files.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
  }
  return files;
}

} // namespace cudalaunch::check
