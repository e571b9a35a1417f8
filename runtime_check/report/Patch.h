// Chooses the changes that go into a patch.
#pragma once

#include "runtime_check/report/Results.h"

#include <functional>

namespace cudalaunch::check {

/// Why a patch cannot hold these edits; empty if it can.
using Obstacle = std::function<std::string(const std::vector<Edit> &)>;

/// Marks as wanted the launches that the edits of a wanted launch would change too.
void wantEditedSiblings(std::vector<Site> &sites);

/// For each kernel, the change that saves most time over all replays and did harm in none.
Patch choosePatch(const std::vector<Site> &sites, const Journal &journal, const Obstacle &obstacle);

} // namespace cudalaunch::check
