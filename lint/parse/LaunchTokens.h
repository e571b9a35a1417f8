// Finds launches among the tokens that the parser reads. The AST drops a launch when anything in
// it is undeclared, so only the tokens can say how many were written and what a lost one said.
#pragma once

#include <clang/Lex/Token.h>

#include <deque>
#include <vector>

namespace cudalaunch {

struct WrittenLaunch {
  using Tokens = std::vector<clang::Token>;

  /// The `<<<`, or the launch function's name.
  clang::SourceLocation location;
  /// The rest is filled in for `<<<` only, with macros expanded.
  llvm::StringRef kernel = {};
  std::vector<Tokens> templateArguments = {};
  std::vector<Tokens> configuration = {};
  std::vector<Tokens> arguments = {};
};

class LaunchTokens {
public:
  void add(const clang::Token &token);
  std::vector<WrittenLaunch> &launches() { return launches_; }

private:
  void open(const clang::Token &brackets);
  void extend(const clang::Token &token);

  std::vector<WrittenLaunch> launches_;
  /// The latest tokens: a kernel's name comes before its `<<<`.
  std::deque<clang::Token> recent_;
  enum class Part : uint8_t { None, Configuration, BeforeArguments, Arguments } part_ = Part::None;
  int depth_ = 0;
};

} // namespace cudalaunch
