// Code that means something else under another compiler or on another platform, with no `#if`.
#pragma once

#include "lint/extract/SideEffects.h"

namespace cudalaunch {

class Portability {
public:
  explicit Portability(Program &program) : program_(program), effects_(program) {}

  /// What the node leaves to the compiler or the platform; null if nothing. Parents come first.
  const char *dependenceOf(const clang::Stmt &node);
  /// For the arguments of a template, which may be `is_signed`.
  static const char *dependenceOf(llvm::ArrayRef<clang::TemplateArgument> arguments);

private:
  bool followsSignOfChar(const clang::Stmt &node);
  bool followsOrder(const clang::Stmt &node);

  Program &program_;
  SideEffects effects_;
  /// The conversions of what goes into an array, which has the same bits under either sign.
  llvm::DenseSet<const clang::Stmt *> stored_;
  /// So that a long sum is searched once, and not once for each term.
  llvm::DenseSet<const clang::Stmt *> writesNothing_;
};

/// Whether it is a macro of the compiler, the toolkit or the system that another one may define
/// otherwise.
bool variesWithToolchain(Program &program, llvm::StringRef name);

/// Whether it is what `assert` expands to, which NDEBUG takes away.
bool isAssertion(const clang::Stmt &node, const clang::ASTContext &context);

} // namespace cudalaunch
