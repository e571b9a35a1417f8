// From the launches of all files to the concrete configurations that they can run with.
#pragma once

#include "lint/facts/Report.h"

namespace cudalaunch {

/// One kernel with one block, as far as the code shows them.
struct Configuration {
  /// Null for a kernel with no launch in sight.
  const Site *site = nullptr;
  /// Null for a kernel whose definition is out of sight.
  const Kernel *kernel = nullptr;
  std::string kernelName = {};
  Launch launch = {};
  /// Whether the code picks this block on purpose: by testing for that very size, or for an input
  /// of a few elements.
  bool isDispatched = false;
};

Extents extentsOf(const Dim3 &dim);

/// Splits a launch at each choice that its kernel or block hangs on: ternaries, branches, switch
/// arms, and the rounds of a host loop. Drops the combinations that no path reaches.
std::vector<Configuration> configurationsOf(const Launch &launch);

} // namespace cudalaunch
