// Pointers that pass through integers.
#pragma once

#include "lint/facts/Expr.h"

namespace cudalaunch {

/// The pointer that an integer stands for, if it is one pointer with offsets added. Shared memory
/// is addressed with 32 bits.
std::optional<Expr> pointerIn(const Expr &integer);

} // namespace cudalaunch
