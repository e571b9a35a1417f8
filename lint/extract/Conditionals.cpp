#include "lint/extract/Conditionals.h"

namespace cudalaunch {
namespace {

namespace tok = clang::tok;
using Tokens = llvm::ArrayRef<clang::Token>;

Tokens takeLine(Tokens &rest) {
  const size_t length =
      rest.empty()
          ? 0
          : 1 + rest.drop_front()
                    .take_until([](const clang::Token &token) { return token.isAtStartOfLine(); })
                    .size();
  const Tokens line = rest.take_front(length);
  rest = rest.drop_front(length);
  return line;
}

/// Whether every build with nvcc gives the condition the same value.
bool isFixed(Tokens condition) {
  return llvm::all_of(condition, [](const clang::Token &token) {
    return token.isNot(tok::raw_identifier) ||
           llvm::is_contained({"defined", "__CUDACC__", "__NVCC__", "__cplusplus"},
                              token.getRawIdentifier());
  });
}

/// `#ifndef X`, a `#define X` that gives no value, and more than an `#endif` after it.
bool isIncludeGuard(Tokens line, Tokens rest) {
  const Tokens definition = takeLine(rest), next = takeLine(rest);
  const bool testsAbsence =
      isName(line[1], "ifndef") || (line.size() > 2 && line[2].is(tok::exclaim));
  return testsAbsence && definition.size() >= 3 && isName(definition[1], "define") &&
         definition[2].is(tok::raw_identifier) &&
         llvm::any_of(line,
                      [&](const clang::Token &token) {
                        return isName(token, definition[2].getRawIdentifier());
                      }) &&
         definition.size() == 3 && next.size() > 1 && !isName(next[1], "endif") &&
         !isName(next[1], "else");
}

void noteCode(Tokens line, Conditionals::Group &group) {
  group.isFragment = !line.back().isOneOf(tok::semi, tok::r_brace);
  for (size_t index = 0; index < line.size(); ++index) {
    const Tokens rest = line.drop_front(index);
    group.declaresOperator |= isName(rest[0], "operator");
    group.changesMeaning |=
        rest.size() > 2 &&
        ((isName(rest[0], "using") && isName(rest[1], "namespace") && !isName(rest[2], "std")) ||
         (isName(rest[0], "namespace") && rest[2].is(tok::equal)));
  }
}

} // namespace

Conditionals::Conditionals(SourceText &text, llvm::ArrayRef<clang::FileID> files) {
  for (const clang::FileID file : files)
    read(text.tokensOf(file));
}

void Conditionals::read(llvm::ArrayRef<clang::Token> tokens) {
  struct Open {
    Group group;
    bool isChoice = false;
  };
  std::vector<Open> open;
  const auto close = [&](const clang::Token &hash) {
    open.back().group.end = hash.getLocation();
    if (open.back().isChoice)
      groups_.push_back(open.back().group);
  };
  for (Tokens rest = tokens; !rest.empty();) {
    const Tokens line = takeLine(rest);
    if (line[0].isNot(tok::hash))
      for (Open &one : open)
        noteCode(line, one.group);
    if (line.size() < 2 || line[0].isNot(tok::hash) || line[1].isNot(tok::raw_identifier))
      continue;
    const llvm::StringRef directive = line[1].getRawIdentifier();
    const Tokens operands = line.drop_front(2);
    if (directive.starts_with("if")) {
      open.push_back(
          {{line[0].getLocation(), {}}, !isFixed(operands) && !isIncludeGuard(line, rest)});
    } else if (directive.starts_with("el") && !open.empty()) {
      close(line[0]);
      open.back() = {{line[0].getLocation(), {}}, open.back().isChoice || !isFixed(operands)};
    } else if (directive == "endif" && !open.empty()) {
      close(line[0]);
      open.pop_back();
    } else if (directive == "pragma" && !operands.empty() && isName(operands[0], "pack")) {
      for (Open &one : open)
        one.group.changesMeaning = true;
    } else if (directive == "include" && !operands.empty() && operands[0].isNot(tok::less)) {
      for (Open &one : open)
        one.group.includes = true;
    } else if ((directive == "define" || directive == "undef") && !operands.empty() &&
               operands[0].is(tok::raw_identifier)) {
      macros_[operands[0].getRawIdentifier()].push_back(
          {operands[0].getLocation(), operands.drop_front()});
    }
  }
}

std::optional<clang::SourceLocation> Conditionals::around(clang::SourceLocation place,
                                                          clang::SourceLocation anchor) const {
  const auto found = llvm::find_if(
      groups_, [&](const Group &group) { return group.holds(place) && !group.holds(anchor); });
  return found == groups_.end() ? std::nullopt : std::optional(found->begin);
}

llvm::ArrayRef<Conditionals::Macro> Conditionals::macrosNamed(llvm::StringRef name) const {
  const auto found = macros_.find(name);
  return found == macros_.end() ? llvm::ArrayRef<Macro>() : llvm::ArrayRef(found->second);
}

} // namespace cudalaunch
