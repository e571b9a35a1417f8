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
  bool usesSurface = false;

  /// The grid that does the same work with another block. Nothing if there is none.
  std::optional<Shape> gridFor(const Shape &other) const;
  /// Whether that grid may have spare threads which nothing keeps from the data.
  bool needsGuard(const Shape &other) const;
  Workload workload(const Shape &otherBlock, const Shape &otherGrid) const;
  /// Of another kernel that touches the same elements.
  Workload workload(const Kernel &other, const Shape &otherBlock, const Shape &otherGrid) const;
  /// The same problem with the kernel's and the launch's x and y exchanged.
  ConcreteLaunch swapped() const;
  /// The same problem with each row of a shared array longer by `bytes`.
  ConcreteLaunch padded(const SharedArray &array, int64_t bytes) const;
  /// The same problem with one array for each field of the records.
  ConcreteLaunch splitIntoFields(const RecordSizes &records) const;

private:
  ConcreteLaunch() = default;

  Spans spans_;
  std::array<AxisIndependence::Kind, 3> kinds_ = {};
  std::array<bool, 3> lacksGuard_ = {};
  /// The threads that each axis needs.
  Shape needed_;
};

} // namespace cudalaunch
