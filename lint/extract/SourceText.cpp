#include "lint/extract/SourceText.h"

#include "lint/parse/TokenPasting.h"
#include "lint/support/Paths.h"

#include <clang/AST/Stmt.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace cudalaunch {
namespace {

namespace tok = clang::tok;

bool isMention(llvm::ArrayRef<clang::Token> tokens, size_t index, llvm::StringRef name) {
  return isName(tokens[index], name) &&
         (index == 0 ||
          !(tokens[index - 1].isOneOf(tok::period, tok::arrow) ||
            isName(tokens[index - 1], "ifndef") || isName(tokens[index - 1], "undef")));
}

} // namespace

bool isName(const clang::Token &token, llvm::StringRef name) {
  return token.is(tok::raw_identifier) && token.getRawIdentifier() == name;
}

void forEachPart(const clang::Stmt *root, llvm::function_ref<bool(const clang::Stmt &)> visit) {
  if (root && visit(*root))
    for (const clang::Stmt *child : root->children())
      forEachPart(child, visit);
}

SourceText::SourceText(const clang::ASTContext &context, const SourceMap &map)
    : sources_(context.getSourceManager()), language_(context.getLangOpts()), map_(map) {}

Excerpt SourceText::excerptOf(clang::SourceRange range) const {
  if (range.isInvalid())
    return {};
  const clang::CharSourceRange written = clang::Lexer::makeFileCharRange(
      clang::CharSourceRange::getTokenRange(range), sources_, language_);
  if (written.isInvalid() || !map_.isUser(written.getBegin()))
    return {};
  // The text of a Python file is not what was parsed.
  if (isPython(map_.locate(written.getBegin()).file))
    return {};
  Excerpt excerpt{map_.locate(written.getBegin()),
                  static_cast<int>(sources_.getFileOffset(written.getBegin())),
                  clang::Lexer::getSourceText(written, sources_, language_).str()};
  excerpt.location.length = static_cast<int>(excerpt.text.size());
  return excerpt;
}

std::string SourceText::nameFor(const clang::Expr &expression) const {
  constexpr size_t kMaxLength = 32;
  const llvm::StringRef text = clang::Lexer::getSourceText(
      clang::CharSourceRange::getTokenRange(expression.getSourceRange()), sources_, language_);
  return text.size() <= kMaxLength && !text.contains('\n') && map_.isUser(expression.getBeginLoc())
             ? text.str()
             : "";
}

bool SourceText::isInMainFile(clang::SourceLocation location) const {
  return sources_.isWrittenInMainFile(sources_.getExpansionLoc(location));
}

const std::vector<clang::Token> &SourceText::tokensOf(clang::FileID file) {
  const auto [entry, added] = tokens_.try_emplace(file);
  if (added && file.isValid()) {
    clang::Lexer lexer(file, sources_.getBufferOrFake(file), sources_, language_);
    clang::Token token;
    for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token))
      entry->second.push_back(token);
  }
  return entry->second;
}

llvm::ArrayRef<clang::Token> SourceText::tokensOf(clang::SourceRange range) {
  const clang::CharSourceRange used = sources_.getExpansionRange(range);
  const std::vector<clang::Token> &all = tokensOf(sources_.getFileID(used.getBegin()));
  const auto first =
      std::ranges::lower_bound(all, used.getBegin(), std::less(), &clang::Token::getLocation);
  const auto end = std::ranges::upper_bound(first, all.end(), used.getEnd(), std::less(),
                                            &clang::Token::getLocation);
  return llvm::ArrayRef(all).slice(first - all.begin(), end - first);
}

std::vector<clang::SourceLocation> SourceText::mentionsInScope(llvm::StringRef name,
                                                               clang::SourceLocation declaration) {
  const clang::FileID file = sources_.getFileID(sources_.getExpansionLoc(declaration));
  const llvm::ArrayRef<clang::Token> tokens =
      tokensOf({declaration, sources_.getLocForEndOfFile(file)});
  std::vector<clang::SourceLocation> found;
  for (int index = 0, depth = 0; index < std::ssize(tokens) && depth >= 0; ++index) {
    depth += static_cast<int>(tokens[index].is(tok::l_brace)) -
             static_cast<int>(tokens[index].is(tok::r_brace));
    if (isMention(tokens, index, name))
      found.push_back(tokens[index].getLocation());
  }
  return found;
}

std::vector<clang::SourceLocation> SourceText::mentionsAnywhere(llvm::StringRef name) {
  const auto [entry, added] = mentions_.try_emplace(name);
  if (!added)
    return entry->second;
  for (const clang::FileID id : map_.userFiles()) {
    if (!sources_.getBufferData(id).contains(name))
      continue;
    const std::vector<clang::Token> &tokens = tokensOf(id);
    for (size_t index = 0; index < tokens.size(); ++index)
      if (isMention(tokens, index, name))
        entry->second.push_back(tokens[index].getLocation());
  }
  return entry->second;
}

bool SourceText::anyString(llvm::function_ref<bool(llvm::StringRef)> test) {
  if (!strings_) {
    strings_.emplace();
    for (const clang::FileID id : map_.userFiles())
      if (const llvm::StringRef text = sources_.getBufferData(id);
          text.contains("\"_Z") || text.contains("GetFunction") || text.contains("GetKernel"))
        for (const clang::Token &token : tokensOf(id))
          if (token.is(tok::string_literal))
            strings_->push_back(
                llvm::StringRef(token.getLiteralData(), token.getLength()).trim('"'));
  }
  return llvm::any_of(*strings_, test);
}

bool SourceText::mayBePasted(llvm::StringRef name) {
  if (!pasteOperands_) {
    pasteOperands_.emplace();
    if (llvm::any_of(map_.userFiles(),
                     [&](clang::FileID id) { return sources_.getBufferData(id).contains("##"); }))
      for (const clang::FileID id : map_.userFiles())
        for (const clang::Token &token : tokensOf(id))
          if (token.isOneOf(tok::raw_identifier, tok::numeric_constant))
            pasteOperands_->insert(token.isLiteral()
                                       ? llvm::StringRef(token.getLiteralData(), token.getLength())
                                       : token.getRawIdentifier());
  }
  return canBePasted(name, *pasteOperands_);
}

bool SourceText::isOperand(const clang::Expr &value) const {
  const clang::Expr *written = value.IgnoreImpCasts();
  if (const auto *constant = llvm::dyn_cast<clang::ConstantExpr>(written))
    written = constant->getSubExpr()->IgnoreImpCasts();
  return !llvm::isa<clang::BinaryOperator, clang::AbstractConditionalOperator>(written) ||
         written->getExprLoc().isFileID() || sources_.isMacroArgExpansion(written->getExprLoc());
}

bool anyPart(const clang::Stmt *root, llvm::function_ref<bool(const clang::Stmt &)> test) {
  bool found = false;
  forEachPart(root, [&](const clang::Stmt &part) { return !(found = found || test(part)); });
  return found;
}

} // namespace cudalaunch
