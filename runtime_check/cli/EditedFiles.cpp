#include "runtime_check/cli/EditedFiles.h"

#include "runtime_check/cli/Diff.h"
#include "runtime_check/core/Edits.h"
#include "runtime_check/core/Support.h"

#include <algorithm>

namespace cudalaunch::check {

namespace fs = std::filesystem;

EditedFiles::EditedFiles(const LintReport &report, const fs::path &folder)
    : base_(report.directory), folder_(fs::canonical(folder)) {
  std::vector<Edit> all;
  for (const Site &site : report.sites)
    for (const Candidate &candidate : site.candidates)
      if (site.wanted)
        all.insert(all.end(), candidate.edits.begin(), candidate.edits.end());
  for (const auto &[file, edits] : editsByFile(all, base_)) {
    try {
      const std::string &text = texts_.emplace(file, readFile(file)).first->second;
      if (!std::ranges::all_of(edits, [&](const Edit &edit) { return isAsLinted(text, edit); }))
        throw Error("'" + edits.front().file + "' has changed since it was linted");
    } catch (const Error &error) {
      if (problem_.empty())
        problem_ = error.what();
    }
  }
}

void EditedFiles::requireAsLinted() const {
  if (!problem_.empty())
    throw Error(problem_ + "; --patch needs a new report of the sources that are here");
}

std::string EditedFiles::obstacleTo(const std::vector<Edit> &edits) const {
  for (const auto &[file, own] : editsByFile(edits, base_))
    if (insideFolder(file).empty())
      return "'" + file.string() +
             "' lies outside the working directory, where git cannot apply it";
  return "";
}

std::string EditedFiles::diffOf(const std::vector<Edit> &edits) const {
  std::string diff;
  for (const auto &[file, own] : editsByFile(edits, base_)) {
    const std::string text = readFile(file);
    if (const auto before = texts_.find(file); before == texts_.end() || before->second != text)
      throw Error("'" + own.front().file + "' has changed since the check began");
    const fs::path inside = insideFolder(file);
    diff += unifiedDiff(inside.empty() ? file : inside, text, withEdits(text, own));
  }
  return diff;
}

fs::path EditedFiles::insideFolder(const fs::path &file) const {
  const fs::path relative = file.lexically_relative(folder_);
  return relative.empty() || *relative.begin() == ".." ? fs::path() : relative;
}

} // namespace cudalaunch::check
