#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cudalaunch {

class Disk;
class Preamble;
class Precompiler;
struct Trace;

/// Both sides are parsed as the host compiler would; Device also defines `__CUDA_ARCH__` in the
/// user's files.
enum class Side : uint8_t { Host, Device };

struct ParseOptions {
  /// The user's compiler flags.
  std::vector<std::string> flags;
  /// The toolkit's root. Without one, the embedded declarations serve.
  std::optional<std::string> toolkit;
  /// The value of `__CUDA_ARCH__` for code that tests it.
  int cudaArch = 900;
  /// That of the newest compile target, if there are several.
  int newestCudaArch = 0;
  /// Whether the instances of kernel templates get no bodies once the code tests `__CUDA_ARCH__`,
  /// since a device side then has them.
  bool skipsKernelInstances = false;
  /// Texts that stand for the files on disk, by real path. Each is followed by a zero byte.
  std::map<std::string, std::string_view> unsaved;
  /// Parses that have begun with these options, and that this process may finish.
  std::vector<Preamble *> preambles;
  /// What the parses of a run share. Either may be null.
  Disk *disk = nullptr;
  Precompiler *precompiler = nullptr;
  /// Where to add what each parse depended on, if anywhere.
  std::vector<Trace> *traces = nullptr;
};

bool holdsToolkitHeaders(const std::string &folder);

/// The folder of a toolkit's `cuda_runtime.h`, if `root` is a toolkit.
std::optional<std::string> toolkitHeaders(const std::string &root);

/// The toolkit that CUDA_PATH, CUDA_HOME or the nvcc on PATH names, else one in the usual place.
std::optional<std::string> findToolkit();

/// The Clang command line, with the prelude in the place of the file.
std::vector<std::string> commandLine(const ParseOptions &options);

/// Equal for options under which the host side of any file parses alike.
std::string fingerprintOf(const ParseOptions &options);

} // namespace cudalaunch
