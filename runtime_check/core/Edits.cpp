#include "runtime_check/core/Edits.h"

#include "runtime_check/core/Support.h"

#include <algorithm>

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

bool fits(const std::string &text, const Edit &edit) {
  return edit.offset <= text.size() && edit.length <= text.size() - edit.offset &&
         std::count(text.data(), text.data() + edit.offset, '\n') + 1 == edit.line &&
         (!edit.oldText || text.compare(edit.offset, edit.length, *edit.oldText) == 0);
}

} // namespace

std::map<fs::path, std::vector<Edit>> editsByFile(const std::vector<Edit> &edits,
                                                  const fs::path &base) {
  std::map<fs::path, std::vector<Edit>> byFile;
  for (const Edit &edit : edits)
    byFile[fs::weakly_canonical(fs::absolute(base / edit.file))].push_back(edit);
  return byFile;
}

std::string withEdits(std::string text, std::vector<Edit> edits) {
  for (const Edit &edit : edits)
    if (!fits(text, edit))
      throw Error("'" + edit.file + "' has changed since it was linted");
  std::ranges::sort(edits, std::greater());
  size_t limit = text.size();
  for (const Edit &edit : edits) {
    if (edit.offset + edit.length > limit)
      throw Error(format("its edits overlap at %s:%d", edit.file.c_str(), edit.line));
    text.replace(edit.offset, edit.length, edit.text);
    limit = edit.offset;
  }
  return text;
}

bool isAsLinted(const std::string &text, const Edit &edit) {
  if (!fits(text, edit))
    return false;
  std::string_view before(text.data(), edit.offset);
  if (before.starts_with(kByteOrderMark))
    before.remove_prefix(kByteOrderMark.size());
  before.remove_prefix(before.rfind('\n') + 1);
  return edit.oldText || !edit.column || std::ssize(before) + 1 == *edit.column;
}

bool overlap(const std::vector<Edit> &some, const std::vector<Edit> &others) {
  return std::ranges::find_first_of(some, others, [](const Edit &a, const Edit &b) {
           return a.file == b.file && (a.offset == b.offset || (a.offset < b.offset + b.length &&
                                                                b.offset < a.offset + a.length));
         }) != some.end();
}

} // namespace cudalaunch::check
