#include "lint/cli/Output.h"

#include "lint/support/Paths.h"
#include "lint/workspace/Catalog.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

namespace cudalaunch {
namespace {

std::string environment(const char *name) { return llvm::sys::Process::GetEnv(name).value_or(""); }

/// The services want paths from the top of the checkout, wherever in it the job runs.
std::string checkoutRoot() {
  const std::string here = realPath(".");
  for (const char *variable : {"GITHUB_WORKSPACE", "CI_PROJECT_DIR"})
    if (const std::string root = realPath(environment(variable));
        !root.empty() && (here + "/").starts_with(root + "/"))
      return root;
  return here;
}

void writeHidden(const Hidden &hidden, llvm::raw_ostream &out) {
  std::vector<std::string> parts;
  for (const auto &[count, reason] :
       {std::pair(hidden.suppressed, " under NOLINT"), std::pair(hidden.known, " in the baseline"),
        std::pair(hidden.unchanged, " in unchanged code")})
    if (count > 0)
      parts.push_back(std::to_string(count) + reason);
  if (!parts.empty())
    out << "Not shown: " << llvm::join(parts, ", ") << '\n';
}

llvm::Error appendSummary(const Report &report, const ReviewOptions &review) {
  const std::string path = environment("GITHUB_STEP_SUMMARY");
  if (path.empty())
    return llvm::Error::success();
  std::error_code error;
  llvm::raw_fd_ostream out(path, error, llvm::sys::fs::OF_Append);
  if (!error) {
    writeGithubSummary(report, review, out);
    out.close();
    error = out.error();
    out.clear_error();
  }
  return error ? llvm::createFileError(path, error) : llvm::Error::success();
}

} // namespace

llvm::Error writeOutcome(const Outcome &outcome, const Options &options) {
  const Report &report = outcome.report;
  llvm::raw_ostream &out = llvm::outs();
  const ReviewOptions review{.root = checkoutRoot(),
                             .notes = options.text.notes,
                             .unsafeFixes = options.fixes.unsafe,
                             .version = CUDALAUNCH_VERSION,
                             .rules = describeRules()};
  switch (options.format) {
  case Format::Text:
    if (!report.files.empty() || report.failures.empty())
      writeText(report, options.text, out);
    writeHidden(outcome.hidden, out);
    break;
  case Format::Json:
    writeJson(report, out);
    break;
  case Format::Sarif:
    writeSarif(report, review, out);
    break;
  case Format::Gitlab:
    writeGitlab(report, review, out);
    break;
  case Format::Github:
    writeGithub(report, review, out);
    return appendSummary(report, review);
  }
  return llvm::Error::success();
}

} // namespace cudalaunch
