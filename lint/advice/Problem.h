// A launch with a value for every size, so that its work can be counted.
#pragma once

#include "lint/advice/Freedom.h"
#include "lint/advice/Workload.h"

namespace cudalaunch {

class Problem {
public:
  /// Assumes the sizes that are open. Nothing if no honest choice gives a legal launch.
  static std::optional<Problem> of(const Instance &launch, const Freedom &freedom);

  Kernel kernel;
  Shape block, grid;
  Values assumed;

  /// The grid that does the same work with another block. Nothing if there is none.
  std::optional<Shape> gridFor(const Shape &other) const;
  Workload workload(const Shape &otherBlock, const Shape &otherGrid) const {
    return workloadOf(kernel, otherBlock, otherGrid, spans_);
  }
  /// The same problem with the kernel's and the launch's x and y exchanged.
  Problem swapped() const;
  /// The same problem with each row of a shared array longer by `bytes`.
  Problem padded(const SharedArray &array, int64_t bytes) const;

private:
  Problem() = default;

  Spans spans_;
  std::array<AxisFreedom::Kind, 3> kinds_ = {};
  /// The threads that each axis needs.
  Shape needed_;
};

} // namespace cudalaunch
