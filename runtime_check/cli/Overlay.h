// A scratch view of the file system in which a few files are edited. nvcc has no virtual file
// system, so the folders that lead to those files are made anew, and all else is a link.
#pragma once

#include "runtime_check/core/Plan.h"

#include <filesystem>

namespace cudalaunch::check {

class Overlay {
public:
  /// The edits' paths are relative to `base`. Throws if they do not fit the files as they are now.
  Overlay(std::filesystem::path root, const std::vector<Edit> &edits,
          const std::filesystem::path &base);

  /// The same file or folder inside the overlay, from where `..` stays inside.
  std::filesystem::path pathOf(const std::filesystem::path &real) const;
  /// A compiler flag, with an absolute folder that holds an edited file moved into the overlay.
  std::string redirect(const std::string &flag) const;
  const std::vector<std::filesystem::path> &edited() const { return edited_; }

private:
  std::filesystem::path openUp(const std::filesystem::path &folder) const;

  std::filesystem::path root_;
  std::vector<std::filesystem::path> edited_;
};

} // namespace cudalaunch::check
