// What the warps of a launch ask of global and shared memory.
#pragma once

#include "lint/model/launch/BoundLaunch.h"
#include "lint/model/warp/Patterns.h"

namespace cudalaunch {

/// An access with a cost that holds for every size tried.
template <class Cost> struct AccessCost {
  const Access *access = nullptr;
  Cost cost;
  /// False when it was seen only under a block that had to be assumed.
  bool holdsForAnyBlock = true;
  bool strideIsGuessed = false;
  /// The unknown sizes that the figures rest on, as "n = 1056".
  std::string guessedSizes = {};
};

/// What a block with more lanes along x would do to the global accesses.
struct Widening {
  Shape block;
  /// Sectors a warp, over all accesses and loops.
  double before = 0, after = 0;
  double usedShare = 1;
  struct Change {
    const Access *access;
    double before, after;
  };
  /// The accesses that a full warp along x would make cheaper.
  std::vector<Change> changes = {};
};

using UncoalescedAccess = AccessCost<Uncoalescing>;

class LaunchTraffic {
public:
  explicit LaunchTraffic(const BoundLaunch &launch);
  LaunchTraffic(const LaunchTraffic &) = delete;

  /// The accesses and loops that are sampled, with each argument as a constant or as one unknown.
  const Kernel &sampled() const { return kernel_; }
  /// The block that the figures are for: the real one, or else the likeliest.
  const Shape &shape() const { return shapes_.front(); }
  Execution &execution(const Shape &shape, Guesses::Kind kind = Guesses::Kind::Aligned) const;

  /// Whether the sampled address takes an index that each lane loads to be the lane's own number.
  bool isEstimated(const Access &access) const { return estimated_.contains(&access); }
  const std::vector<UncoalescedAccess> &uncoalesced() const { return uncoalesced_; }
  const std::vector<AccessCost<Conflict>> &conflicts() const { return conflicts_; }
  /// For a narrow block: the wider one that moves the fewest sectors.
  const std::optional<Widening> &widening() const { return widening_; }

private:
  void bindKernel();
  void findLoadedRows();
  void chooseShapes();
  template <class Cost>
  std::optional<AccessCost<Cost>> confirm(const Access &access,
                                          std::optional<Cost> (*find)(const Access &, Execution &));
  std::string guessedSizesOf(const Access &access, Guesses::Kind kind);
  void findWidening();

  const BoundLaunch &launch_;
  Kernel kernel_;
  std::set<const Access *> estimated_;
  std::vector<Shape> shapes_;
  bool shapesCoverLaunch_ = true;
  mutable std::map<std::pair<Shape, Guesses::Kind>, Execution> executions_;
  std::vector<UncoalescedAccess> uncoalesced_;
  std::vector<AccessCost<Conflict>> conflicts_;
  std::optional<Widening> widening_;
};

} // namespace cudalaunch
