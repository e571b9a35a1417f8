// Everything that nvcc is asked for.
#pragma once

#include "runtime_check/report/LintReport.h"

#include <filesystem>

namespace cudalaunch::check {

struct Compiler {
  std::string nvcc;
  std::vector<std::string> flags;
  /// Where the results go.
  std::filesystem::path scratch;
};

/// Adds the target, such as "sm_90", unless the flags name one.
Compiler compilerFor(const std::string &nvcc, std::vector<std::string> flags,
                     const std::string &target, const std::filesystem::path &scratch);

struct Built {
  /// Empty if the sources have no `main`.
  std::string program;
  /// Otherwise, files with the device code of each source that has any.
  std::vector<std::string> images;
};

/// Shows nvcc's messages and throws if the sources do not build.
Built build(const Compiler &compiler, const std::vector<std::string> &sources);

/// Gives each wanted candidate that changes a kernel its `image`, or else its `problem`. With
/// `rebuildOriginals`, its site also gets a `rebuiltImage`.
void buildChangedKernels(const Compiler &compiler, LintReport &report, bool rebuildOriginals);

} // namespace cudalaunch::check
