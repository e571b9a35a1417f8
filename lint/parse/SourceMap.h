// Turns Clang's locations into the facts' own, and tells the user's code from the libraries'.
#pragma once

#include "lint/facts/Location.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace clang {
class LangOptions;
} // namespace clang

namespace cudalaunch {

enum class Origin : uint8_t {
  User,
  /// The toolkit or the standard library: function bodies are skipped.
  Library,
  /// An embedded header: its bodies are read, and nothing is reported in it.
  StandIn,
};

class SourceMap {
public:
  SourceMap(const clang::SourceManager &sources, const clang::LangOptions &language,
            std::vector<std::string> libraryFolders)
      : sources_(sources), language_(language), libraryFolders_(std::move(libraryFolders)) {}

  Origin originOf(clang::SourceLocation location) const;
  bool isUser(clang::SourceLocation location) const { return originOf(location) == Origin::User; }
  Location locate(clang::SourceRange range) const;
  /// Tells apart two tokens that one macro puts in the same place. Equal in every file's parse.
  uint64_t identify(clang::SourceLocation location) const;

  /// Each of the user's files once. A walk over Clang's own list would load every library's.
  const std::vector<clang::FileID> &userFiles() const { return userFiles_; }
  void listUserFiles(llvm::ArrayRef<clang::SourceLocation> starts);

private:
  struct File {
    FileName path;
    Origin origin = Origin::Library;
    bool hasByteOrderMark = false;
  };
  const File &fileOf(clang::SourceLocation location) const;
  Location lookUp(clang::SourceRange range) const;

  const clang::SourceManager &sources_;
  const clang::LangOptions &language_;
  std::vector<std::string> libraryFolders_;
  std::vector<clang::FileID> userFiles_;
  mutable llvm::DenseMap<clang::FileID, File> files_;
  /// A template's instances share their places, and Clang is slow to look one up in a layer.
  mutable llvm::DenseMap<std::pair<clang::SourceLocation, clang::SourceLocation>, Location> places_;
  mutable llvm::DenseMap<clang::SourceLocation, Origin> origins_;
};

} // namespace cudalaunch
