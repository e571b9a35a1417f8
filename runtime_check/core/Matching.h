// Tells which site in the source made a launch of the running program.
#pragma once

#include "runtime_check/core/Plan.h"

#include <functional>

namespace cudalaunch::check {

struct SourceLine {
  std::string file;
  int line = 0;
};

struct Sighting {
  std::string symbol;
  Geometry geometry;
  /// The value of the integer parameter with this index and size.
  std::function<std::optional<int64_t>(size_t index, int bytes)> integer;
  /// The lines on the call stack, innermost first. Slow, so asked only when numbers do not decide.
  std::function<std::vector<SourceLine>()> callers;
};

/// The sites that launch the kernel with this compiled name.
std::vector<int> sitesOfKernel(const std::vector<Site> &sites, const std::string &symbol);

/// Those of `ofKernel` that fit best, one for each line. Several cannot be told apart.
std::vector<int> matchSites(const std::vector<Site> &sites, std::vector<int> ofKernel,
                            const Sighting &sighting);

} // namespace cudalaunch::check
