// Whether evaluating an expression does more than give a value. A fix may neither drop such code
// nor hand it other values.
#pragma once

#include "lint/extract/Program.h"

namespace cudalaunch {

class SideEffects {
public:
  explicit SideEffects(Program &program) : program_(program) {}

  bool areIn(const clang::Stmt *root);

private:
  /// Without its operands.
  bool areAt(const clang::Stmt &node);
  bool ofCall(Function callee);
  bool ofBody(Function definition);

  Program &program_;
  llvm::DenseMap<Function, bool> functions_;
};

} // namespace cudalaunch
