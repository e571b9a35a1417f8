// A launch with a value for every size, so that its work can be counted.
#pragma once

#include "lint/model/bounds/BlockIndependence.h"
#include "lint/model/cost/Workload.h"

namespace cudalaunch {

/// By the root of each array: the bytes of one record.
using RecordSizes = std::map<Expr, int64_t>;

class ConcreteLaunch {
public:
  /// Which of the plausible sizes to assume.
  enum class Scale : uint8_t { Small, Usual, Large };

  /// Assumes the sizes that are open. Nothing if no honest choice gives a legal launch.
  static std::optional<ConcreteLaunch>
  of(const Instance &launch, const BlockIndependence &independence, Scale scale = Scale::Usual);

  Kernel kernel;
  Shape block, grid;
  Values assumed;
  /// As in Workload.
  bool isCold = false;
  /// A function of the kernel whose traffic is not counted, if it calls one.
  std::string uncounted;

  /// The grid that does the same work with another block. Nothing if there is none.
  std::optional<Shape> gridFor(const Shape &other) const;
  /// What that launch takes on trust.
  AxisIndependence::Unproven unprovenFor(const Shape &other) const;
  bool isProven(const Shape &other) const {
    return unprovenFor(other) == AxisIndependence::Unproven::None;
  }
  /// Whether its threads work together, in a block of any size as it seems.
  bool scalesWithBlock() const {
    return axes_[0].unproven > AxisIndependence::Unproven::LacksGuard;
  }
  /// Whether each block has its own part of the data, which its threads stride over.
  bool stridesInBlocks() const {
    return axes_[0].unproven == AxisIndependence::Unproven::SameBlocks;
  }
  Workload workload(const Shape &otherBlock, const Shape &otherGrid) const;
  /// Of another kernel that touches the same elements.
  Workload workload(const Kernel &other, const Shape &otherBlock, const Shape &otherGrid) const;
  /// The same problem with the kernel's and the launch's x and y exchanged.
  ConcreteLaunch swapped() const;
  /// The same problem with each row of a shared array longer by `bytes`.
  ConcreteLaunch padded(const SharedArray &array, int64_t bytes) const;
  /// The same problem with `count` in place of the count that its loops load. Nothing unless they
  /// load just one, and all threads of a block the same.
  std::optional<ConcreteLaunch> withLoadedCount(int64_t count) const;
  /// The same problem with one array for each field of the records.
  ConcreteLaunch splitIntoFields(const RecordSizes &records) const;

private:
  ConcreteLaunch() = default;

  Spans spans_;
  std::array<AxisIndependence, 3> axes_ = {};
  /// The threads that each axis needs.
  Shape needed_;
};

} // namespace cudalaunch
