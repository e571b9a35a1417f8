// Where C++'s arithmetic may differ from that of a Polynomial, in which nothing wraps around.
#pragma once

#include "lint/facts/Expr.h"

namespace cudalaunch {

/// The 32-bit parts with a built-in index that are widened to 64 bits, and not cut down again.
std::vector<Expr> widenedPartsOf(const Expr &value);

/// Whether such a part has a factor beyond any vector's length, or goes below zero without a sign.
bool mayWrapAround(const Expr &part);

/// Whether an unsigned comparison may see a small index as a huge one.
bool mayCompareWrapped(const Expr &comparison);

} // namespace cudalaunch
