// The linter's edits against the text of the files that they change.
#pragma once

#include "runtime_check/core/Plan.h"

#include <filesystem>
#include <map>

namespace cudalaunch::check {

/// By the real path of each file. Those of the edits are relative to `base`.
std::map<std::filesystem::path, std::vector<Edit>> editsByFile(const std::vector<Edit> &edits,
                                                               const std::filesystem::path &base);

/// Throws if the edits overlap, or were made for another text.
std::string withEdits(std::string text, std::vector<Edit> edits);

/// Whether `text` agrees with all that the report tells of the edit's place.
bool isAsLinted(const std::string &text, const Edit &edit);

/// Two insertions at one place overlap too, since nothing tells which comes first.
bool overlap(const std::vector<Edit> &some, const std::vector<Edit> &others);

} // namespace cudalaunch::check
