// The code that computes one launch's grid and block and nothing else, which a fix may therefore
// edit.
#pragma once

#include "lint/extract/Program.h"
#include "lint/facts/LaunchSyntax.h"

namespace cudalaunch {

/// The expressions of one function that may be editable constants. A walk shows which of them are.
class EditableConstants {
public:
  void add(const clang::Expr &expression, const EditableConstant &constant);
  /// The constant's symbol if the expression is one, and otherwise its value.
  Expr symbolFor(const clang::Expr &expression, const Expr &value);
  /// Nothing unless every walk over it saw one and the same constant.
  std::optional<int64_t> valueOf(const EditableConstant &constant) const;

private:
  llvm::DenseMap<const clang::Expr *, Expr> symbols_;
  std::map<Expr, std::optional<int64_t>> values_;
};

/// The launch's texts and possible editable constants, which are added to `constants` too. `owner`
/// holds the launch.
LaunchSyntax syntaxOf(Program &program, Function owner, const clang::CUDAKernelCallExpr &launch,
                      EditableConstants &constants);

} // namespace cudalaunch
