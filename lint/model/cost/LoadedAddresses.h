// Loops in which each lane's data takes it to addresses of its own. The code shows that they may be
// uncoalesced, and only a recorded time shows whether they are.
#pragma once

#include "lint/model/cost/LaunchCost.h"

namespace cudalaunch {

/// The accesses of one loop that follow the same data.
struct LoadedAddresses {
  enum class Kind : uint8_t {
    /// Each lane walks along a row whose start and length it has loaded.
    Rows,
    /// Each lane bisects an array.
    Search,
  };
  Kind kind;
  int64_t loop;
  std::vector<const Access *> accesses = {};
};

/// Up to this length, a thread for each row is as fast as several (`h200/scattered.csv`).
constexpr int64_t kShortRow = 12;

std::vector<LoadedAddresses> findLoadedAddresses(const Kernel &kernel, Execution &execution);

/// The longest that the launch would take if they did no harm: with short rows, or with lanes that
/// all take one way through the search. Nothing if other work cannot be counted either.
std::optional<double> harmlessMicrosecondsOf(const LoadedAddresses &loaded,
                                             const BoundLaunch &launch, const LaunchCost &cost);

} // namespace cudalaunch
