// Plays a tree reduction in shared memory through, to see whether it takes in every thread's value.
#pragma once

#include "lint/model/warp/Execution.h"

namespace cudalaunch {

/// The accesses to one shared array, around the one loop that folds it.
struct Reduction {
  std::vector<const Access *> fills, steps, readers;
  int64_t loop = 0;
};

/// Nothing if the array is not filled, folded and read in this order.
std::optional<Reduction> reductionIn(const Kernel &kernel, const SharedArray &array);

struct Folding {
  /// Elements that never reach the result, and elements that are read though nothing wrote them.
  int lost = 0, unwritten = 0;

  bool isRight() const { return lost == 0 && unwritten == 0; }
};

/// Nothing if an address or the number of iterations is not known.
std::optional<Folding> fold(const Kernel &kernel, const Reduction &reduction, const Shape &block);

} // namespace cudalaunch
