// Decides whether a launch is replayed, and in which ways.
#pragma once

#include "runtime_check/core/Journal.h"
#include "runtime_check/core/Plan.h"

namespace cudalaunch::check {

/// A site is replayed at its first launch, and again for another block or a much larger grid.
bool isNews(const Journal &journal, int site, const Geometry &geometry);
int replaysOf(const Journal &journal, const std::string &symbol);

/// The original first, then the linter's candidates, then other blocks. The grids are worked out
/// from the launch that the program really made. A kernel that is tied to its block gets others
/// only if the settings ask for them.
std::vector<Trial> planTrials(const Site &site, const Geometry &original, const Settings &settings);

/// Settles the trials that ended an earlier run of the program, so that they do not run again.
void avoidFailures(std::vector<Trial> &trials, const Journal &journal, int site);

} // namespace cudalaunch::check
