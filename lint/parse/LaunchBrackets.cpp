#include "lint/parse/LaunchBrackets.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>
#include <span>

namespace cudalaunch {
namespace {

/// One angle bracket or other token of the source.
struct Piece {
  size_t offset;
  char kind; // The bracket or ';' itself, 'o' for `operator`, else ' '.
};

std::vector<Piece> piecesOf(const std::string &text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.LineComment = true;
  language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  std::vector<Piece> pieces;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    const size_t offset = lexer.getBufferLocation() - text.data() - token.getLength();
    const std::string_view spelling = std::string_view(text).substr(offset, token.getLength());
    if (spelling.find_first_not_of("<>();") == std::string_view::npos)
      for (size_t i = 0; i < spelling.size(); ++i)
        pieces.push_back({offset + i, spelling[i]});
    else
      pieces.push_back({offset, spelling == "operator" ? 'o' : ' '});
  }
  return pieces;
}

bool startsWith(const std::vector<Piece> &pieces, size_t index, std::string_view kinds) {
  return index + kinds.size() <= pieces.size() &&
         std::ranges::equal(kinds, std::span(pieces).subspan(index, kinds.size()), {}, {},
                            &Piece::kind);
}

/// Moves the three brackets at `index` together, onto the first. Line ends stay where they are.
void join(std::string &text, const std::vector<Piece> &pieces, size_t index) {
  const size_t first = pieces[index].offset;
  if (text.substr(first, 3).find_first_not_of("<> \t") != std::string::npos)
    return;
  text[pieces[index + 1].offset] = text[pieces[index + 2].offset] = ' ';
  text.replace(first, 3, 3, pieces[index].kind);
}

/// A quick test that spares nearly every header the lexing.
bool mayHoldSplitChevrons(llvm::StringRef text) {
  for (size_t at = text.find('<'); at != llvm::StringRef::npos; at = text.find('<', at + 1)) {
    llvm::StringRef rest = text.substr(at + 1).ltrim(" \t");
    if (rest.consume_front("<") && rest.ltrim(" \t").starts_with("<"))
      return true;
  }
  return false;
}

} // namespace

std::optional<std::string> joinLaunchBrackets(std::string_view text) {
  if (!mayHoldSplitChevrons(text))
    return std::nullopt;
  std::string joined(text);
  const std::vector<Piece> pieces = piecesOf(joined);
  for (size_t open = 1; open < pieces.size(); ++open) {
    if (!startsWith(pieces, open, "<<<") || pieces[open - 1].kind == 'o')
      continue;
    // The launch closes at the three brackets before its arguments; earlier ones close templates.
    int depth = 0;
    for (size_t close = open + 3; close < pieces.size() && pieces[close].kind != ';'; ++close) {
      if (depth == 0 && startsWith(pieces, close, ">>>(")) {
        join(joined, pieces, open);
        join(joined, pieces, close);
        break;
      }
      depth += static_cast<int>(pieces[close].kind == '(') - (pieces[close].kind == ')' ? 1 : 0);
    }
  }
  return joined == text ? std::nullopt : std::optional(std::move(joined));
}

} // namespace cudalaunch
