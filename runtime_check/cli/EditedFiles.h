// The files that the wanted candidates edit, as they were before the program ran.
#pragma once

#include "runtime_check/report/LintReport.h"

#include <filesystem>
#include <map>

namespace cudalaunch::check {

class EditedFiles {
public:
  /// A patch is to be applied from `folder`.
  EditedFiles(const LintReport &report, const std::filesystem::path &folder);

  /// Throws if a file cannot be read, or does not fit the report's edits.
  void requireAsLinted() const;
  /// Why a patch cannot hold the edits; empty if it can.
  std::string obstacleTo(const std::vector<Edit> &edits) const;
  /// Throws if one of their files cannot be read, does not fit them, or has changed meanwhile.
  std::string diffOf(const std::vector<Edit> &edits) const;

private:
  /// Empty for a file outside the folder.
  std::filesystem::path insideFolder(const std::filesystem::path &file) const;

  std::filesystem::path base_, folder_;
  std::map<std::filesystem::path, std::string> texts_;
  /// The first thing that `requireAsLinted` objects to.
  std::string problem_;
};

} // namespace cudalaunch::check
