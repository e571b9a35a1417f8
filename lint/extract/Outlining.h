#pragma once

#include "lint/extract/Program.h"
#include "lint/facts/Outline.h"

namespace cudalaunch {

/// What a walk found each integer expression to be.
using ExpressionValues = std::vector<std::pair<const clang::Expr *, Expr>>;

/// Null if the kernel holds what hides the flow of its variables: a `goto`, a lambda, assembly, or
/// a pointer to a local.
std::shared_ptr<const Outline> outlineOf(Program &program, Function kernel,
                                         const ExpressionValues &values);

} // namespace cudalaunch
