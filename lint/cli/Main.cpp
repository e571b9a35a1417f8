#include "lint/cli/CommandLine.h"
#include "lint/cli/Output.h"
#include "lint/lsp/Server.h"
#include "rules/Rules.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <csignal>

namespace cudalaunch {
namespace {

constexpr int kClean = 0, kFindings = 1, kFailure = 2;

int fail(const std::string &message) {
  llvm::errs() << "cudalaunch-lint: error: ";
  for (const llvm::StringRef line : llvm::split(message, '\n'))
    llvm::errs() << printable(line) << '\n';
  return kFailure;
}

int fail(llvm::Error error) { return fail(toString(std::move(error))); }

bool failsRun(const Report &report, const Options &options, Workspace &workspace) {
  return (options.failOnUnanalyzed && !report.unanalyzed.empty()) ||
         llvm::any_of(report.findings, [&](const Finding &finding) {
           const std::optional<Severity> least = workspace.policyFor(finding.location.file).failOn;
           return least && finding.severity >= *least;
         });
}

/// A fix may span two files, and Ctrl-C must not come between them.
size_t applyAtOnce(std::vector<Fix> fixes, std::vector<Remark> &failures) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  const size_t count = applyFixes(std::move(fixes), failures);
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return count;
}

/// Leaves the outcome for the fixed files. One fix can uncover the next, so this takes several
/// passes.
llvm::Error fixAll(Outcome &outcome, const Options &options, Workspace &workspace) {
  constexpr int kMaxPasses = 4;
  std::vector<Remark> failures;
  size_t applied = 0;
  for (int pass = 0; pass < kMaxPasses && failures.empty(); ++pass) {
    const size_t count = applyAtOnce(chooseFixes(outcome.report, options.fixes), failures);
    if (count == 0)
      break;
    applied += count;
    if (llvm::Error error = lintFiles(options, workspace).moveInto(outcome))
      return error;
  }
  llvm::errs() << llvm::formatv("Applied {0} fix{1}\n", applied, applied == 1 ? "" : "es");
  llvm::append_range(outcome.report.failures, failures);
  return llvm::Error::success();
}

void tellFailures(std::vector<Remark> &failures) {
  llvm::sort(failures);
  std::set<std::string> told;
  for (const auto &[location, message] : failures)
    // Bad flags fail every file in the same way.
    if (!message.starts_with("bad compiler flags") || told.insert(message).second)
      fail(displayPath(location.file) + ": " + message);
}

int recordBaseline(Report &report, const Options &options) {
  if (!report.failures.empty())
    return fail("the baseline was not written, since it would lack those files' findings");
  if (!options.text.notes)
    std::erase_if(report.findings,
                  [](const Finding &one) { return one.severity == Severity::Note; });
  SourceLines sources;
  if (llvm::Error error = Baseline::write(options.newBaseline, report, sources))
    return fail(std::move(error));
  llvm::errs() << llvm::formatv("Recorded {0} finding{1} in {2}\n", report.findings.size(),
                                report.findings.size() == 1 ? "" : "s",
                                printable(displayPath(options.newBaseline)));
  return kClean;
}

int lint(Options options) {
  Workspace workspace(options.workspace);
  llvm::Expected<Outcome> outcome = lintFiles(options, workspace);
  if (!outcome)
    return fail(outcome.takeError());
  Report &report = outcome->report;
  // What fails the run is always shown.
  if (llvm::any_of(report.files, [&](const FileReport &file) {
        return workspace.policyFor(file.path).failOn == Severity::Note;
      }))
    options.text.notes = options.fixes.notes = true;

  if (options.fix)
    if (llvm::Error error = fixAll(*outcome, options, workspace))
      return fail(std::move(error));
  if (options.diff)
    writeDiff(chooseFixes(report, options.fixes), llvm::outs(), report.failures);
  for (const std::string &name : options.sizeNames)
    if (!report.usedSizes.contains(name))
      llvm::errs() << "cudalaunch-lint: warning: --set: no launch has a size named '"
                   << printable(name) << "'; --format=json lists the open ones under \"missing\"\n";
  tellFailures(report.failures);
  if (!options.newBaseline.empty())
    return recordBaseline(report, options);
  if (!options.diff)
    if (llvm::Error error = writeOutcome(*outcome, options))
      return fail(std::move(error));
  if (!report.failures.empty())
    return kFailure;
  return failsRun(report, options, workspace) ? kFindings : kClean;
}

int run(llvm::ArrayRef<const char *> arguments) {
  llvm::Expected<Options> options = readOptions(arguments);
  if (!options)
    return fail(options.takeError());
  llvm::outs().enable_colors(options->color);
  if (const Rule *rule = findRule(options->explain)) {
    llvm::outs() << pageOf(*rule);
    return kClean;
  }
  if (options->listRules) {
    for (const Rule &rule : allRules())
      llvm::outs() << llvm::formatv("{0,-28} {1}\n", rule.name, rule.summary);
    return kClean;
  }
  return options->servesEditor ? serveEditor(*options) : lint(*options);
}

} // namespace
} // namespace cudalaunch

/// jemalloc reads this. Each worker starts a thread, which would set up an arena of its own.
extern "C" const char *const malloc_conf = "narenas:1"; // NOLINT(readability-identifier-naming)

int main(int argc, const char **argv) {
  const int status = cudalaunch::run({argv, argv + argc});
  llvm::outs().flush();
  if (const std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    return cudalaunch::fail("cannot write the report: " + error.message());
  }
  return status;
}
