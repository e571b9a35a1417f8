#pragma once

#include "lint/extract/Program.h"
#include "lint/facts/Kernel.h"

namespace cudalaunch {

/// For a `double` value that is about to become a `float`. Nothing unless only literals without a
/// suffix make it one, and the compiler must then compute in double precision.
std::optional<Promotion> promotionOf(Program &program, const clang::Expr &value);

} // namespace cudalaunch
