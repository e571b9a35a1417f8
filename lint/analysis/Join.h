// Joins the facts of all files: launchers to their callers, and launches to their kernels.
#pragma once

#include "lint/analysis/Unit.h"
#include "lint/model/launch/Configurations.h"

namespace cudalaunch {

/// Points into the units.
struct Joined {
  /// Each once, however many files reach it. A kernel that nothing launches has one without a site.
  std::vector<Configuration> configurations;
  struct SiteOutcome {
    const Site *site = nullptr;
    /// Empty when the site was joined to a kernel.
    std::string obstacle;
  };
  std::map<uint64_t, SiteOutcome> sites;
};

Joined join(const std::vector<Unit> &units);

} // namespace cudalaunch
