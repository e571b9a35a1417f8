// The conditional text and the macros of the user's files, be they active in this parse or not.
#pragma once

#include "lint/extract/SourceText.h"

#include <llvm/ADT/StringMap.h>

namespace cudalaunch {

class Conditionals {
public:
  Conditionals(SourceText &text, llvm::ArrayRef<clang::FileID> files);

  /// The text between two directives of an `#if` whose outcome a build can choose.
  struct Group {
    clang::SourceLocation begin, end;
    /// Whether it includes one of the user's headers.
    bool includes = false;
    /// Whether it holds a using-directive, a namespace alias or a `#pragma pack`, and whether it
    /// declares an operator.
    bool changesMeaning = false, declaresOperator = false;
    /// Whether it stops within a declaration or a statement, as a lone `inline` does.
    bool isFragment = false;
    bool holds(clang::SourceLocation place) const { return begin <= place && place <= end; }
  };
  const std::vector<Group> &groups() const { return groups_; }
  /// The start of a group that holds the place and not the anchor.
  std::optional<clang::SourceLocation> around(clang::SourceLocation place,
                                              clang::SourceLocation anchor) const;

  /// A `#define` or an `#undef`.
  struct Macro {
    clang::SourceLocation name;
    llvm::ArrayRef<clang::Token> body;
  };
  llvm::ArrayRef<Macro> macrosNamed(llvm::StringRef name) const;

private:
  void read(llvm::ArrayRef<clang::Token> tokens);

  std::vector<Group> groups_;
  llvm::StringMap<std::vector<Macro>> macros_;
};

} // namespace cudalaunch
