// Statements that only fold a value into their target: the steps of a reduction.
#pragma once

#include "lint/extract/Program.h"

namespace cudalaunch {

struct Fold {
  const clang::Expr *target = nullptr;
  /// Add, Mul, Min, Max, And, Or or Xor.
  Op op = Op::Add;
};

/// For `sum += x`, `sum = fmaf(a, b, sum)`, `if (x > most) most = x;` and their like.
std::optional<Fold> foldOf(Program &program, const clang::Stmt &statement);

/// The operation, if the loop does nothing else with the variable.
std::optional<Op> reductionOf(Program &program, const clang::Stmt &loop,
                              const clang::VarDecl &variable);

/// The variable that the expression names, and nothing more.
const clang::VarDecl *variableNamedBy(const clang::Expr *expression);

} // namespace cudalaunch
