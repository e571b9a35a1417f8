// Two texts as a unified diff for `git apply`, made by the system's diff program.
#pragma once

#include <filesystem>
#include <string>

namespace cudalaunch::check {

/// Throws if there is no diff program.
void requireDiff();

/// With its two header lines, which name the file as `path`. Empty if the texts are equal.
std::string unifiedDiff(const std::filesystem::path &path, const std::string &before,
                        const std::string &after);

} // namespace cudalaunch::check
