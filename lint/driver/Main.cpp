#include "lint/driver/Inputs.h"
#include "lint/driver/Options.h"
#include "lint/report/Sources.h"
#include "rules/Rules.h"

#include <llvm/Support/Process.h>

namespace cudalaunch {
namespace {

constexpr int kClean = 0, kFindings = 1, kFailure = 2;

int fail(const std::string &message) {
  llvm::errs() << "cudalaunch-lint: error: " << message << '\n';
  return kFailure;
}

bool failsRun(const Report &report, const Options &options) {
  return (options.failOnUnanalyzed && !report.unanalyzed.empty()) ||
         llvm::any_of(report.findings, [&](const Finding &finding) {
           return options.failOn && finding.severity >= *options.failOn;
         });
}

Report reportOn(const Options &options) {
  std::vector<Remark> failures;
  std::vector<std::string> inputs = collectInputs(options.paths, failures);
  const std::vector<Unit> units = parseUnits(inputs, options.parse, options.workers, failures);
  for (const Remark &failure : failures)
    std::erase(inputs, failure.location.file);
  Report report = analyze(inputs, units, options.analysis);
  llvm::append_range(report.failures, failures);
  return report;
}

/// Returns the report on the fixed files. One fix can uncover the next, so this takes rounds.
Report fixAll(Report report, const Options &options) {
  constexpr int kMaxRounds = 4;
  std::vector<Remark> failures;
  size_t applied = 0;
  for (int round = 0; round < kMaxRounds && failures.empty(); ++round) {
    const size_t count = applyFixes(chooseFixes(report, options.fixes), failures);
    if (count == 0)
      break;
    applied += count;
    report = reportOn(options);
  }
  llvm::errs() << llvm::formatv("Applied {0} fix{1}\n", applied, applied == 1 ? "" : "es");
  llvm::append_range(report.failures, failures);
  return report;
}

int lint(const Options &options) {
  Report report = reportOn(options);
  if (options.fix)
    report = fixAll(std::move(report), options);
  if (options.diff)
    writeDiff(chooseFixes(report, options.fixes), llvm::outs(), report.failures);

  llvm::sort(report.failures);
  std::set<std::string> told;
  for (const auto &[location, message] : report.failures)
    // Bad flags fail every file in the same way.
    if (!message.starts_with("bad compiler flags") || told.insert(message).second)
      fail(printable(displayPath(location.file) + ": " + message));
  if (options.format == Format::Json && !options.diff)
    writeJson(report, llvm::outs());
  else if (!report.files.empty() && !options.diff)
    writeText(report, options.text, llvm::outs());
  if (!report.failures.empty())
    return kFailure;
  return failsRun(report, options) ? kFindings : kClean;
}

int run(llvm::ArrayRef<const char *> arguments) {
  llvm::Expected<Options> options = readOptions(arguments);
  if (!options)
    return fail(toString(options.takeError()));
  llvm::outs().enable_colors(options->color);
  if (const Rule *rule = findRule(options->explain)) {
    llvm::outs() << pageOf(*rule);
    return kClean;
  }
  if (options->listRules) {
    for (const Rule &rule : allRules())
      llvm::outs() << llvm::formatv("{0,-22}{1}\n", rule.name, rule.summary);
    return kClean;
  }
  return lint(*options);
}

} // namespace
} // namespace cudalaunch

int main(int argc, const char **argv) {
  const int status = cudalaunch::run({argv, argv + argc});
  llvm::outs().flush();
  if (const std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    return cudalaunch::fail("cannot write the report: " + error.message());
  }
  return status;
}
