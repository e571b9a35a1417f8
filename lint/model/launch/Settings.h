// What the user says about how one file is to be judged.
#pragma once

#include "lint/gpu/Gpu.h"

#include <map>
#include <set>

namespace cudalaunch {

struct Thresholds {
  /// The predicted gain from which a narrow or smallish block, or a small grid, is a warning. It
  /// leaves room for the model's error in a real gain of 1.2x.
  double minSpeedup = 1.15;
  /// The same for a launch in a recording, whose sizes, registers and time are known.
  double minRecordedSpeedup = 1.1;
  /// The share of its bytes that a strided access must waste to be a warning.
  double wastedShare = 0.75;
  /// The multiple of its ideal wavefronts from which a bank conflict is a warning.
  double bankWays = 4;
  /// The share of an SM's warps under which occupancy is low.
  double minOccupancy = 0.25;
};

struct Settings {
  std::set<std::string> rules;
  Gpu gpu = defaultGpu();
  /// The most shared memory that a block can have on any of the compile targets, unless the user
  /// named the GPU.
  int64_t mostSharedBytesOfTargets = 0;
  Thresholds thresholds = {};
  /// Values for the kernel parameters and host sizes that the code leaves open, by name.
  std::map<std::string, double> sizes = {};
  /// The path of a recording, if any.
  std::string recording = {};
  /// For `--ptxas`: the defines, include paths and code generation flags, as nvcc spells them.
  std::vector<std::string> nvccFlags = {};
};

} // namespace cudalaunch
