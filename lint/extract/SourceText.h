// The source as it is written, before the preprocessor: what a fix edits, and where a name stands
// that the AST does not show, as in a branch that `#if` leaves out.
#pragma once

#include "lint/parse/Parse.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/StringSet.h>

namespace cudalaunch {

class SourceText {
public:
  SourceText(const clang::ASTContext &context, const SourceMap &map);

  /// Without text if the range is part of a macro's body, or lies outside the user's files.
  Excerpt excerptOf(clang::SourceRange range) const;
  /// The tokens from the one at `first` to the one at `last`, where macros are used.
  llvm::ArrayRef<clang::Token> tokensOf(clang::SourceRange range);
  /// Where the name stands between its declaration and the end of that scope. Members do not count.
  std::vector<clang::SourceLocation> mentionsInScope(llvm::StringRef name,
                                                     clang::SourceLocation declaration);
  /// The same over all of the user's files. `#ifndef` and `#undef` do not count.
  std::vector<clang::SourceLocation> mentionsAnywhere(llvm::StringRef name);
  /// Whether the test holds for what one of the user's string literals has between its quotes.
  bool anyString(llvm::function_ref<bool(llvm::StringRef)> test);
  /// Whether `##` could make the name from tokens of the user's files.
  bool mayBePasted(llvm::StringRef name);
  /// Its text, if that is short enough to stand for its value in a message.
  std::string nameFor(const clang::Expr &expression) const;
  /// False for a macro that expands to an operation without parentheses around it.
  bool isOperand(const clang::Expr &value) const;

  bool isInMainFile(clang::SourceLocation location) const;
  const std::vector<clang::Token> &tokensOf(clang::FileID file);

private:
  const clang::SourceManager &sources_;
  const clang::LangOptions &language_;
  const SourceMap &map_;
  std::map<clang::FileID, std::vector<clang::Token>> tokens_;
  llvm::StringMap<std::vector<clang::SourceLocation>> mentions_;
  std::optional<std::vector<llvm::StringRef>> strings_;
  /// Empty when nothing is pasted.
  std::optional<llvm::StringSet<>> pasteOperands_;
};

bool isName(const clang::Token &token, llvm::StringRef name);

/// Calls `visit` on the statement and everything in it, until it returns false for a part.
void forEachPart(const clang::Stmt *root, llvm::function_ref<bool(const clang::Stmt &)> visit);
/// Whether `test` holds for the statement or anything in it.
bool anyPart(const clang::Stmt *root, llvm::function_ref<bool(const clang::Stmt &)> test);

} // namespace cudalaunch
