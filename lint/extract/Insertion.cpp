#include "lint/extract/Insertion.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace cudalaunch {

std::optional<Insertion> insertionBefore(Program &program, const clang::Stmt &statement) {
  const clang::SourceManager &sources = program.context.getSourceManager();
  const auto *attributed = llvm::dyn_cast<clang::AttributedStmt>(&statement);
  clang::SourceLocation begin = (attributed ? attributed->getSubStmt() : &statement)->getBeginLoc();
  if (llvm::isa<clang::SwitchCase, clang::LabelStmt>(statement) ||
      (begin.isMacroID() && !clang::Lexer::isAtStartOfMacroExpansion(
                                begin, sources, program.context.getLangOpts(), &begin)))
    return std::nullopt;
  Insertion found{program.text.excerptOf(begin)};
  if (found.start.text.empty())
    return std::nullopt;
  const llvm::StringRef text = sources.getBufferData(sources.getFileID(begin));
  const auto lineUpTo = [&](size_t end) { return text.slice(text.rfind('\n', end) + 1, end); };
  llvm::StringRef line = lineUpTo(found.start.offset);
  if (!line.trim().empty() || line.begin() == text.begin())
    return attributed ? std::nullopt : std::optional(found);
  found.indentation = line;
  found.separator = text.take_front(line.begin() - text.begin()).ends_with("\r\n") ? "\r\n" : "\n";
  // A `#pragma unroll` stays with its loop.
  if (attributed) {
    line = lineUpTo(line.begin() - text.begin() - 1);
    if (!line.ltrim().starts_with("#pragma"))
      return std::nullopt;
    --found.start.location.line;
    found.start.text = line.take_front(line.find('#') + 1);
  } else {
    found.start.text.insert(0, line);
  }
  found.start.offset = static_cast<int>(line.begin() - text.begin());
  found.start.location.column = 1;
  found.start.location.length = static_cast<int>(found.start.text.size());
  return found;
}

} // namespace cudalaunch
