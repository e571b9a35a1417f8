// Sizes and offsets of C++ types. A type that an error touched has none: Clang reads an unknown
// type as `int`, and that size must not reach a finding.
#pragma once

#include "lint/facts/Expr.h"

#include <clang/AST/ASTContext.h>

#include <unordered_map>

namespace cudalaunch {

/// One scalar inside a value.
struct Scalar {
  int64_t offset = 0;
  Type type = Type::I64;
  int bytes = 0;
  /// How it is reached from the whole, such as ".size.x".
  std::string path;
  clang::QualType declared;
};

class Layout {
public:
  explicit Layout(clang::ASTContext &context) : context_(context) {}

  /// 0 when it is not known.
  int64_t sizeOf(clang::QualType type) const;
  /// How many bytes of the type one instruction can move.
  int widthOf(clang::QualType type) const;
  /// A reference counts as a pointer. Nothing for structs and arrays.
  std::optional<Type> scalarType(clang::QualType type) const;
  std::optional<int64_t> offsetOf(const clang::FieldDecl &field) const;
  std::optional<int64_t> offsetOf(const clang::CXXRecordDecl *derived, clang::QualType base) const;
  /// The first few dozen scalars of a type, which is all of any struct that holds sizes.
  const std::vector<Scalar> &scalarsOf(clang::QualType type);
  /// Whether those are all that a value of the type can hold.
  bool isAllScalars(clang::QualType type);

private:
  void flatten(clang::QualType type, int64_t offset, const std::string &path,
               std::vector<Scalar> &scalars) const;

  clang::ASTContext &context_;
  std::unordered_map<const clang::Type *, std::vector<Scalar>> scalars_;
};

/// Whether the variable carries the prelude's annotation for a memory space, such as "shared".
bool livesIn(const clang::Decl &variable, llvm::StringRef space);

} // namespace cudalaunch
