#include "lint/parse/SavedRecord.h"

#include "lint/facts/Encoding.h"
#include "lint/parse/SourceFileSystem.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>

namespace cudalaunch {
namespace {

using Place = clang::SourceLocation::UIntTy;

struct SavedToken {
  Place place = 0;
  clang::tok::TokenKind kind = {};
  unsigned length = 0, flags = 0;
  std::string identifier;
};
using SavedLists = std::vector<std::vector<SavedToken>>;

struct SavedLaunch {
  Place place = 0;
  std::string kernel;
  SavedLists templateArguments, configuration, arguments;
};

struct SavedRecord {
  std::vector<SavedLaunch> launches;
  std::vector<Remark> errors;
  std::vector<Place> errorLocations, includeStarts;
  std::vector<std::string> includes, missingHeaders;
  bool testsCudaArch = false;
  std::set<std::string> libraries;
  std::vector<uint64_t> topLevel, instances;
};

template <class Items, class Convert> auto mapped(const Items &items, Convert convert) {
  const auto view = llvm::map_range(items, convert);
  return std::vector(view.begin(), view.end());
}

template <class Lists, class Convert> auto mappedLists(const Lists &lists, Convert convert) {
  return mapped(lists, [&](const auto &list) { return mapped(list, convert); });
}

Place placeOf(clang::SourceLocation location) { return location.getRawEncoding(); }

SavedToken saveToken(const clang::Token &token) {
  const clang::IdentifierInfo *identifier = token.getIdentifierInfo();
  return {placeOf(token.getLocation()), token.getKind(), token.getLength(), token.getFlags(),
          identifier ? identifier->getName().str() : ""};
}

SavedLaunch saveLaunch(const WrittenLaunch &launch) {
  return {placeOf(launch.location), launch.kernel.str(),
          mappedLists(launch.templateArguments, saveToken),
          mappedLists(launch.configuration, saveToken), mappedLists(launch.arguments, saveToken)};
}

class Restorer {
public:
  Restorer(clang::ASTReader &reader, unsigned pch)
      : reader_(reader), layer_(*reader.getModuleManager().lookupByFileName(layerPath(pch))),
        preprocessor_(reader.getPreprocessor()) {}

  clang::SourceLocation location(Place place) const {
    const auto saved = clang::SourceLocation::getFromRawEncoding(place);
    // The layers below were loaded when this one was made, at the same offsets as now.
    return preprocessor_.getSourceManager().isLoadedSourceLocation(saved)
               ? saved
               : reader_.TranslateSourceLocation(layer_, saved);
  }

  clang::Decl *declaration(uint64_t id) const {
    return reader_.GetLocalDecl(layer_, clang::LocalDeclID::get(reader_, layer_, id));
  }

  WrittenLaunch launch(const SavedLaunch &saved) const {
    const auto restore = [this](const SavedToken &one) { return token(one); };
    return {location(saved.place),
            saved.kernel.empty() ? "" : preprocessor_.getIdentifierInfo(saved.kernel)->getName(),
            mappedLists(saved.templateArguments, restore),
            mappedLists(saved.configuration, restore), mappedLists(saved.arguments, restore)};
  }

private:
  clang::Token token(const SavedToken &saved) const {
    clang::Token token;
    token.startToken();
    token.setKind(saved.kind);
    token.setLocation(location(saved.place));
    token.setLength(saved.length);
    token.setFlag(static_cast<clang::Token::TokenFlags>(saved.flags));
    if (token.isLiteral())
      token.setLiteralData(preprocessor_.getSourceManager().getCharacterData(token.getLocation()));
    else if (!saved.identifier.empty())
      token.setIdentifierInfo(preprocessor_.getIdentifierInfo(saved.identifier));
    return token;
  }

  clang::ASTReader &reader_;
  clang::serialization::ModuleFile &layer_;
  clang::Preprocessor &preprocessor_;
};

} // namespace

std::string saveRecord(const ParseRecord &record, const UserDeclarations &declarations,
                       clang::ASTWriter &writer) {
  const auto idOf = [&](const clang::Decl *one) { return writer.getDeclID(one).getRawValue(); };
  return encode(
      SavedRecord{mapped(record.launches, saveLaunch), record.errors,
                  mapped(record.errorLocations, placeOf), mapped(record.includeStarts, placeOf),
                  record.includes, record.missingHeaders, record.testsCudaArch, record.libraries,
                  mapped(declarations.topLevel, idOf), mapped(declarations.instances, idOf)});
}

bool restoreRecord(std::string_view saved, clang::ASTReader &reader, unsigned pch,
                   ParseRecord &record, std::vector<clang::Decl *> &topLevel) {
  const std::optional<SavedRecord> read = decode<SavedRecord>(saved);
  if (!read)
    return false;
  const Restorer restore(reader, pch);
  for (const SavedLaunch &launch : read->launches)
    record.launches.push_back(restore.launch(launch));
  for (const Place place : read->errorLocations)
    record.errorLocations.push_back(restore.location(place));
  for (const Place place : read->includeStarts)
    record.includeStarts.push_back(restore.location(place));
  llvm::append_range(record.errors, read->errors);
  llvm::append_range(record.includes, read->includes);
  for (const std::string &header : read->missingHeaders)
    if (!llvm::is_contained(record.missingHeaders, header))
      record.missingHeaders.push_back(header);
  record.testsCudaArch |= read->testsCudaArch;
  record.libraries.insert(read->libraries.begin(), read->libraries.end());
  for (const uint64_t id : read->instances)
    restore.declaration(id);
  for (const uint64_t id : read->topLevel)
    topLevel.push_back(restore.declaration(id));
  return true;
}

} // namespace cudalaunch
