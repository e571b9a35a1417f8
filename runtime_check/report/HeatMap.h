// A sweep's speedups, laid out by block shape.
#pragma once

#include "runtime_check/report/Results.h"

namespace cudalaunch::check {

struct HeatCell {
  std::string text = {};
  /// From -1 (a quarter of the original's speed, or less) through 0 to 1 (the fastest).
  std::optional<double> heat = {};
};

/// The first row and the first column are labels.
using HeatMap = std::vector<std::vector<HeatCell>>;

inline constexpr const char *kHeatMapLegend =
    "speedup by block: [original], *best, 'diff' where the output differs";

/// One map for each depth of block, or for each stretch of a one-dimensional sweep.
std::vector<HeatMap> heatMapsOf(const LaunchResult &launch);

/// Orange through white to blue, pale enough for black text.
std::array<int, 3> colorOf(double heat);

} // namespace cudalaunch::check
