// Elements of global memory that a loop updates in every iteration.
#pragma once

#include "lint/rewrite/Editor.h"

namespace cudalaunch {

struct Accumulator {
  /// All that the loop does with its array.
  std::vector<const Access *> accesses;
  /// How the first store names it, and its type.
  std::string text, typeText;
  std::optional<Type> type = {};
  /// Set if the loop only folds values into it.
  std::optional<Op> fold = {};
  /// The statement just before the loop, if it assigns to the element.
  int initializer = kAbsent;
};

/// Those of the loop whose address stays the same in it, and that no condition outside it guards.
std::vector<Accumulator> accumulatorsOf(const Source &source, int loop);

/// Makes the loop use the variable in its place.
void redirect(const Source &source, const Accumulator &accumulator, int loop,
              const std::string &variable, Editor &editor);

/// The condition under which it may be touched although the loop runs no iteration.
std::string conditionFor(const Source &source, const Accumulator &accumulator);

/// Takes the accesses at these places out of the loop and the loops inside it.
void hoist(Kernel &kernel, const std::vector<Location> &places, int64_t loop);

} // namespace cudalaunch
