// Which variables a piece of code may change, from its syntax alone.
#pragma once

#include "lint/facts/Expr.h"

#include <clang/AST/Decl.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalaunch {

/// Calls `visit` for each use of a variable that is more than a plain read: whatever takes its
/// address or binds a reference to it may write it. A lambda counts by what its body does.
void forEachMutableUse(const clang::Stmt *root,
                       llvm::function_ref<void(const clang::VarDecl &, const clang::Expr &)> visit);

bool mayWrite(const clang::Stmt *root, const clang::VarDecl &variable);

/// The operation behind an arithmetic or bitwise operator.
std::optional<Op> arithmeticOp(clang::BinaryOperatorKind kind);

} // namespace cudalaunch
