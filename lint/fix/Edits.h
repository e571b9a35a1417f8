// The edits that give a launch another configuration. Each function returns none when the source
// offers no place that is this launch's alone.
#pragma once

#include "lint/model/bounds/BlockIndependence.h"
#include "lint/model/launch/Configurations.h"
#include "lint/report/Report.h"
#include "lint/rewrite/Words.h"

namespace cudalaunch {

/// Sets the block and keeps the grid in step, for every caller of the launch's function.
std::vector<Edit> editsForBlock(const Configuration &configuration, const Shape &from,
                                const Shape &to);

/// Sets the x of a stride loop's grid.
std::vector<Edit> editsForGrid(const Configuration &configuration, int64_t blocks);

/// Exchanges x and y in the kernel and in the launch, after the edits `first`.
std::vector<Edit> editsForSwap(const Configuration &configuration, std::vector<Edit> first);

} // namespace cudalaunch
