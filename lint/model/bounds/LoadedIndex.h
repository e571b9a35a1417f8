// What the code shows of an index that is made from data.
#pragma once

#include "lint/facts/Expr.h"

namespace cudalaunch {

/// The value with each loaded part that a mask or a remainder cuts down at its largest. A mask of
/// whole bytes only takes a field out, and says nothing of its range.
Expr withLargestData(const Expr &value);

/// How many values an offset can have, if it follows one loaded part that is cut down to a range.
std::optional<int64_t> valuesOfLoadedIndex(const Expr &offset);

} // namespace cudalaunch
