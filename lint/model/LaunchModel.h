// A configuration joined to its kernel's index math: what the rules read.
#pragma once

#include "lint/model/Configurations.h"
#include "lint/model/Patterns.h"

namespace cudalaunch {

/// An access with a cost that holds for every size tried.
template <class Cost> struct Costly {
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

class LaunchModel {
public:
  /// The configuration must outlive the model.
  explicit LaunchModel(const Configuration &configuration);
  LaunchModel(const LaunchModel &) = delete;

  const Configuration &configuration;
  /// The kernel's accesses and loops, with each argument as a constant or as one unknown. Empty
  /// when it is out of sight.
  Kernel kernel;
  Extents grid;
  /// The block, if the code shows it.
  std::optional<Shape> block;

  bool isSingleBlock() const { return grid == Extents{1, 1, 1}; }
  /// The block that the figures are for: the real one, or else the likeliest.
  const Shape &shape() const { return shapes_.front(); }
  Execution &execution(const Shape &shape, Guesses::Kind kind = Guesses::Kind::Aligned) const;

  const std::vector<Costly<Waste>> &wastes() const { return wastes_; }
  const std::vector<Costly<Conflict>> &conflicts() const { return conflicts_; }
  /// For a narrow block: the wider one that moves the fewest sectors.
  const std::optional<Widening> &widening() const { return widening_; }

  LaunchReport report();

private:
  void bindKernel();
  void chooseShapes();
  template <class Cost>
  std::optional<Costly<Cost>> confirm(const Access &access,
                                      std::optional<Cost> (*find)(const Access &, Execution &));
  std::string guessedSizesOf(const Access &access, Guesses::Kind kind);
  void findWidening();

  std::vector<Shape> shapes_;
  bool shapesCoverLaunch_ = true;
  mutable std::map<std::pair<Shape, Guesses::Kind>, Execution> executions_;
  std::vector<Costly<Waste>> wastes_;
  std::vector<Costly<Conflict>> conflicts_;
  std::optional<Widening> widening_;
};

} // namespace cudalaunch
