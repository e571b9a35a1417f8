#include "runtime_check/cli/Patching.h"

#include "runtime_check/cli/Sources.h"
#include "runtime_check/core/Support.h"
#include "runtime_check/report/Patch.h"
#include "runtime_check/report/Words.h"

#include <algorithm>
#include <set>

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;

bool isNamedLikeSource(const fs::path &path) {
  static const std::set<fs::path> kOthers = {".c",  ".cc",  ".cpp", ".cxx",
                                             ".hh", ".hxx", ".inc", ".inl"};
  return isSourceFile(path) || kOthers.contains(path.extension());
}

std::set<std::string> filesIn(const LintReport &report) {
  std::set<std::string> files(report.files.begin(), report.files.end());
  for (const Site &site : report.sites) {
    files.insert({site.file, site.kernelFile});
    for (const Candidate &candidate : site.candidates)
      for (const Edit &edit : candidate.edits)
        files.insert(edit.file);
  }
  return files;
}

} // namespace

void requireNoSource(const std::string &file, const LintReport &report) {
  std::error_code ignored;
  const auto isIt = [&](const std::string &source) {
    return fs::equivalent(file, fs::path(report.directory) / source, ignored);
  };
  if (isNamedLikeSource(file) || isNamedLikeSource(fs::canonical(file, ignored)) ||
      std::ranges::any_of(filesIn(report), isIt))
    throw Error("--patch would overwrite the source file '" + file +
                "'; name the file to write, such as fast.patch");
}

void addPatch(Results &results, const Journal &journal, const EditedFiles &files,
              const std::string &file) {
  Patch &patch = results.patch.emplace(
      choosePatch(results.report.sites, journal,
                  [&](const std::vector<Edit> &edits) { return files.obstacleTo(edits); }));
  patch.file = file;
  std::vector<Edit> edits;
  for (const TriedChange &change : patch.changes)
    std::ranges::copy(change.row.candidate.edits, std::back_inserter(edits));
  try {
    patch.diff = files.diffOf(edits);
  } catch (const Error &error) {
    // The measurements still hold, and must not be lost.
    patch.failure = error.what();
    for (const TriedChange &change : patch.changes)
      patch.leftOut.push_back({change, patch.failure});
    patch.changes.clear();
  }
}

void addDiffs(Results &results, const EditedFiles &files) {
  for (LaunchResult &launch : results.launches)
    for (Row &row : launch.rows) {
      try {
        row.diff = files.diffOf(row.candidate.edits);
      } catch (const Error &error) {
        launch.replay.caveats.push_back(changeOf(row) + " has no diff: " + error.what());
      }
    }
}

} // namespace cudalaunch::check
