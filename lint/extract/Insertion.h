#pragma once

#include "lint/extract/Program.h"

namespace cudalaunch {

/// Where a statement can be written before this one, which is part of a block, so that it has the
/// same indentation and line end.
std::optional<Insertion> insertionBefore(Program &program, const clang::Stmt &statement);

} // namespace cudalaunch
