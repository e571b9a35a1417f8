// CuPy, PyCUDA and PyTorch compile CUDA from Python strings. This turns such a file, without
// running it, into one CUDA source that the rest of the linter reads like any other.
#pragma once

#include "lint/facts/Location.h"

#include <string>
#include <string_view>
#include <vector>

namespace cudalaunch {

struct EmbeddedCuda {
  /// CUDA C++ with the lines of the Python file: each line of a kernel, and each launch, stands on
  /// the line where it is written.
  std::string source;
  /// Compiler flags for Clang, such as -DX=1, -I or `-include torch/types.h`.
  std::vector<std::string> flags;
  /// What could not be translated, with the reason.
  std::vector<Remark> skipped;
};

/// Whether a Python file names one of the functions that compile CUDA. Quick, for folder scans.
bool mayEmbedCuda(std::string_view text);

EmbeddedCuda translatePython(const std::string &path, std::string_view text);

} // namespace cudalaunch
