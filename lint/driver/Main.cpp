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

int lint(const Options &options) {
  std::vector<Remark> failures;
  std::vector<std::string> inputs = collectInputs(options.paths, failures);
  const std::vector<Unit> units = parseUnits(inputs, options.parse, options.workers, failures);
  llvm::sort(failures);
  std::set<std::string> told;
  for (const auto &[location, message] : failures) {
    std::erase(inputs, location.file);
    // Bad flags fail every file in the same way.
    if (!message.starts_with("bad compiler flags") || told.insert(message).second)
      fail(printable(displayPath(location.file) + ": " + message));
  }

  Report report = analyze(inputs, units, options.analysis);
  report.gpu = options.gpu;
  if (options.format == Format::Json)
    writeJson(report, llvm::outs());
  else if (!inputs.empty())
    writeText(report, options.text, llvm::outs());
  if (!failures.empty())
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
