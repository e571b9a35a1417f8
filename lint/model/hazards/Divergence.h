// Finds a barrier, or an operation of a warp, that some of its threads do not get to.
#pragma once

#include "lint/model/hazards/Moment.h"

namespace cudalaunch {

class Divergence {
public:
  explicit Divergence(Moment &now) : now_(now) {}

  void barrier(const Barrier &barrier, const Condition &active);
  /// A shuffle, a vote or `__syncwarp`. `source` is as in Barrier.
  void warpOperation(const ProgramPoint &point, const std::string &name, const Expr &mask,
                     const Expr &source, const Condition &active);
  /// Whether some threads that have not exited surely do not get here, while others may.
  bool isPartial(const Condition &active) const;

  std::vector<Hazard> finish();

private:
  struct Found {
    Hazard hazard;
    /// For an AbsentLane.
    size_t warp = 0;
    LaneMask present = 0, absent = 0;
  };
  LaneMask absentFrom(const Condition &active, size_t warp) const;
  void add(Found found);

  Moment &now_;
  std::vector<Found> found_;
};

} // namespace cudalaunch
