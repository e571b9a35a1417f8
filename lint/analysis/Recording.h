// What a real run launched. docs/recordings.md has the formats.
#pragma once

#include "lint/gpu/Gpu.h"
#include "lint/gpu/Shape.h"

#include <llvm/Support/Error.h>
#include <optional>
#include <vector>

namespace cudalaunch {

struct RecordedLaunch {
  Shape grid, block;
  /// A trace of PyTorch's profiler counts the static shared memory in.
  int64_t sharedBytes = 0;
  /// For each parameter, its bytes in hexadecimal, with `?` for what is not known.
  std::vector<std::string> arguments = {};
  /// Of all `count` launches.
  double microseconds = 0, count = 0;
};

struct RecordedKernel {
  /// Demangled.
  std::string name;
  std::optional<int> registers = {};
  /// As `definitionHashes` gave them at the time. Empty if they are not known.
  std::vector<std::string> definitions = {};
  /// Of all its launches, listed or not.
  double microseconds = 0;
  std::vector<RecordedLaunch> launches = {};
};

struct Recording {
  std::string gpu;
  std::vector<RecordedKernel> kernels;
  bool countsStaticShared = false;
};

/// Takes the file of `cudalaunch-check --record`, or a trace of PyTorch's profiler.
llvm::Expected<Recording> readRecording(const std::string &path);

/// The built-in profile of the card that it was made on, if there is one.
std::optional<Gpu> gpuOf(const Recording &recording);

} // namespace cudalaunch
