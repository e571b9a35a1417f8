// How far an access reaches, from the warps at the corners of the grid and of its loops.
#pragma once

#include "lint/model/warp/Execution.h"

namespace cudalaunch {

/// Calls `visit` for the corner warps of which some lanes surely get to the context.
void forEachCorner(Execution &execution, const Context &context,
                   llvm::function_ref<void(const Point &, LaneMask)> visit);

/// Bytes from the start of the array.
struct AccessRange {
  int64_t begin = INT64_MAX, end = INT64_MIN;
};

/// An access whose range is that of the column, in elements.
inline Access accessOf(const Column &column) {
  return {{.context = column.context},
          {.address = advance(column.array, column.index), .bytes = 1}};
}

/// What some thread surely touches, whatever the data and the unknown sizes are.
std::optional<AccessRange> sureRangeOf(Execution &execution, const Access &access);

/// What the threads would touch without their guards. Nothing if that depends on data, or there
/// are too many corners.
std::optional<AccessRange> widestRangeOf(Execution &execution, const Access &access);

} // namespace cudalaunch
