#include "runtime_check/cli/Overlay.h"

#include "runtime_check/core/Edits.h"
#include "runtime_check/core/Support.h"

#include <algorithm>

namespace cudalaunch::check {

namespace fs = std::filesystem;

Overlay::Overlay(fs::path root, const std::vector<Edit> &edits, const fs::path &base)
    : root_(std::move(root)) {
  for (const auto &[file, own] : editsByFile(edits, base)) {
    const std::string text = withEdits(readFile(file), own);
    const fs::path copy = pathOf(file);
    // It is a link to the user's file, which a write would follow.
    fs::remove(copy);
    writeFile(copy, text);
    edited_.push_back(copy);
  }
}

fs::path Overlay::pathOf(const fs::path &real) const {
  const fs::path path = fs::canonical(real);
  return fs::is_directory(path) ? openUp(path) : openUp(path.parent_path()) / path.filename();
}

std::string Overlay::redirect(const std::string &flag) const {
  const size_t slash = flag.find('/');
  const std::string option = flag.substr(0, slash);
  std::error_code ignored;
  if (slash == std::string::npos || !(option.empty() || option == "-I" || option.ends_with('=')) ||
      !fs::is_directory(flag.substr(slash), ignored))
    return flag;
  const std::string inside = root_ / fs::canonical(flag.substr(slash)).relative_path();
  const bool holdsEdit = std::ranges::any_of(
      edited_, [&](const fs::path &file) { return file.native().starts_with(inside + "/"); });
  return holdsEdit ? option + inside : flag;
}

fs::path Overlay::openUp(const fs::path &folder) const {
  const fs::path inside =
      folder.has_relative_path() ? openUp(folder.parent_path()) / folder.filename() : root_;
  if (fs::is_directory(fs::symlink_status(inside)))
    return inside;
  fs::remove(inside);
  fs::create_directory(inside);
  for (const fs::directory_entry &entry :
       fs::directory_iterator(folder, fs::directory_options::skip_permission_denied))
    fs::create_symlink(entry.path(), inside / entry.path().filename());
  return inside;
}

} // namespace cudalaunch::check
