// The text of a project's kernels, for the hashes in a recording.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cudalaunch::check {

struct Sources {
  /// Of the files that may define a kernel.
  std::vector<std::string> texts;
  /// False if the search was given up at its limits.
  bool complete = true;

  /// Sorted, and empty if no definition of the mangled `symbol` is found.
  std::vector<std::string> definitionsOf(const std::string &symbol) const;
};

bool isSourceFile(const std::filesystem::path &path);

/// Reads the files among `paths`, and the source files under the folders, the least deep first.
/// What cannot be read is passed over.
Sources readSources(const std::vector<std::string> &paths, size_t maxEntries = 100'000);

} // namespace cudalaunch::check
