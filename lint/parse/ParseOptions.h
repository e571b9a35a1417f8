#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cudalaunch {

class Preamble;

/// Clang recurses once for each term of a long expression.
constexpr unsigned kParserStackBytes = 256U << 20;

struct ParseOptions {
  /// The user's compiler flags.
  std::vector<std::string> flags;
  /// The toolkit's root. Without one, the embedded declarations serve.
  std::optional<std::string> toolkit;
  /// The value of `__CUDA_ARCH__` for code that tests it.
  int cudaArch = 900;
  /// Texts that stand for the files on disk, by real path. Each is followed by a zero byte.
  std::map<std::string, std::string_view> unsaved;
  /// Parses that have begun with these options, and that this process may finish.
  std::vector<Preamble *> preambles;
};

/// The folder of a toolkit's `cuda_runtime.h`, if `root` is a toolkit.
std::optional<std::string> toolkitHeaders(const std::string &root);

/// The toolkit that CUDA_PATH, CUDA_HOME or the nvcc on PATH names, else one in the usual place.
std::optional<std::string> findToolkit();

/// The Clang command line for a file.
std::vector<std::string> commandLine(const std::string &file, const ParseOptions &options);

} // namespace cudalaunch
