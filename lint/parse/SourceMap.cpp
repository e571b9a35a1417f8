#include "lint/parse/SourceMap.h"

#include "lint/facts/Expr.h"
#include "lint/parse/Embedded.h"
#include "lint/support/Paths.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringSet.h>

namespace cudalaunch {

const SourceMap::File &SourceMap::fileOf(clang::SourceLocation location) const {
  static const File kNone;
  const clang::FileID id = sources_.getFileID(sources_.getFileLoc(location));
  if (id.isInvalid())
    return kNone;
  const auto [entry, added] = files_.try_emplace(id);
  File &file = entry->second;
  const clang::OptionalFileEntryRef source =
      added ? sources_.getFileEntryRefForID(id) : std::nullopt;
  if (!source)
    return file;
  const std::string path = realPath(source->getName());
  file.path = path;
  // Nix, Spack and Stow fill a library's folder with links to files that lie elsewhere.
  const std::string link = withoutDots(source->getName());
  const auto holdsFile = [&](const std::string &folder) {
    return path.starts_with(folder) || link.starts_with(folder);
  };
  if (path.starts_with(kEmbeddedRoot) || path.ends_with(kLayerSourceSuffix))
    file.origin = Origin::StandIn;
  else if (id == sources_.getMainFileID() || llvm::none_of(libraryFolders_, holdsFile))
    file.origin = Origin::User;
  file.hasByteOrderMark =
      file.origin == Origin::User && sources_.getBufferData(id).starts_with("\xEF\xBB\xBF");
  return file;
}

void SourceMap::listUserFiles(llvm::ArrayRef<clang::SourceLocation> starts) {
  llvm::StringSet<> listed;
  for (const clang::SourceLocation start : starts)
    if (listed.insert(fileOf(start).path.str()).second)
      userFiles_.push_back(sources_.getFileID(start));
}

Origin SourceMap::originOf(clang::SourceLocation location) const {
  const auto [entry, added] = origins_.try_emplace(location);
  if (added)
    entry->second = fileOf(location).origin;
  return entry->second;
}

Location SourceMap::locate(clang::SourceRange range) const {
  const auto [entry, added] = places_.try_emplace({range.getBegin(), range.getEnd()});
  if (added && range.getBegin().isValid())
    entry->second = lookUp(range);
  return entry->second;
}

Location SourceMap::lookUp(clang::SourceRange range) const {
  const clang::SourceLocation begin = sources_.getFileLoc(range.getBegin());
  const auto [id, offset] = sources_.getDecomposedLoc(begin);
  const File &file = fileOf(begin);
  Location location{file.path, static_cast<int>(sources_.getLineNumber(id, offset)),
                    static_cast<int>(sources_.getColumnNumber(id, offset))};
  if (file.hasByteOrderMark && location.line == 1)
    location.column -= 3;
  clang::SourceLocation last =
      range.getEnd().isValid() ? sources_.getFileLoc(range.getEnd()) : begin;
  if (!sources_.isWrittenInSameFile(begin, last) || last < begin)
    last = begin;
  location.length = static_cast<int>(sources_.getFileOffset(last) - offset +
                                     clang::Lexer::MeasureTokenLength(last, sources_, language_));
  return location;
}

uint64_t SourceMap::identify(clang::SourceLocation location) const {
  uint64_t id = mixHash(hashText(fileOf(location).path.str()),
                        sources_.getFileOffset(sources_.getFileLoc(location)));
  // Each macro on the way adds where in its body the token stands.
  for (; location.isMacroID(); location = sources_.getImmediateMacroCallerLoc(location))
    if (!sources_.isMacroArgExpansion(location))
      id = mixHash(id, sources_.getFileOffset(sources_.getSpellingLoc(location)));
  return id;
}

} // namespace cudalaunch
