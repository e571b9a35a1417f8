#include "lint/driver/Lint.h"

#include "lint/driver/Inputs.h"
#include "lint/parse/Project.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalaunch {
namespace {

llvm::Error problemsOf(const Workspace &workspace) {
  return workspace.problems().empty()
             ? llvm::Error::success()
             : llvm::createStringError(llvm::join(workspace.problems(), "; "));
}

llvm::Expected<std::vector<std::string>> findInputs(const Options &options, Workspace &workspace,
                                                    std::vector<Remark> &failures) {
  std::vector<std::string> paths = options.paths;
  if (paths.empty())
    if (const CompileDatabase *database = workspace.databaseFor(realPath(".") + "/"))
      paths = database->cudaFiles();
  std::vector<std::string> inputs = collectInputs(paths, failures);
  const auto isExcluded = [&](const std::string &file) {
    return workspace.policyFor(realPath(absolutePath(file, realPath(".")))).isExcluded;
  };
  std::erase_if(inputs, isExcluded);
  std::erase_if(failures, [&](const Remark &failure) { return isExcluded(failure.location.file); });
  // A mistake in one of these is told before the slow part.
  for (const std::string &input : inputs) {
    workspace.databaseFor(input);
    workspace.baselineFor(input);
  }
  if (llvm::Error error = problemsOf(workspace))
    return error;
  if (paths.empty())
    return llvm::createStringError("the compile database holds no CUDA file");
  return inputs;
}

} // namespace

Report analyzeIn(Workspace &workspace, const std::vector<std::string> &inputs,
                 const std::vector<Unit> &units, AnalysisOptions options) {
  std::set<std::string> gpus;
  for (const Unit &unit : units) {
    const std::string &source = unit.facts.path;
    gpus.insert((options.settingsByFile[source] = workspace.settingsFor(source, source)).gpu.name);
  }
  for (const Unit &unit : units)
    for (const std::string &file : unit.facts.includes)
      if (!options.settingsByFile.contains(file))
        options.settingsByFile[file] = workspace.settingsFor(file, unit.facts.path);
  options.settings = units.empty() ? workspace.policyFor(realPath(".") + "/").settings
                                   : options.settingsByFile[units.front().facts.path];
  for (const auto &[file, settings] : options.settingsByFile)
    options.settings.rules.insert(settings.rules.begin(), settings.rules.end());
  Report report = analyze(inputs, units, options);
  if (gpus.size() > 1)
    report.gpu = llvm::join(gpus, ",");
  return report;
}

llvm::Expected<Outcome> lintFiles(const Options &options, Workspace &workspace) {
  std::vector<Remark> failures;
  std::vector<std::string> inputs;
  if (llvm::Error error = findInputs(options, workspace, failures).moveInto(inputs))
    return error;
  std::optional<Changes> changes;
  if (!options.changedSince.empty() && !inputs.empty())
    if (llvm::Error error =
            Changes::since(options.changedSince, foldersAbove(inputs.front()).front())
                .moveInto(changes))
      return llvm::createStringError("--changed-since: " + toString(std::move(error)));

  const std::vector<Unit> units = parseUnits(inputs, workspace, options.workers, failures);
  for (const Remark &failure : failures)
    std::erase(inputs, failure.location.file);
  Outcome outcome{analyzeIn(workspace, inputs, units, options.analysis), {}};
  llvm::append_range(outcome.report.failures, failures);

  SourceLines sources;
  outcome.hidden = applyPolicies(outcome.report, workspace, sources);
  const bool isForReview = options.format != Format::Text && options.format != Format::Json;
  if (changes)
    outcome.hidden.unchanged = keepChanged(outcome.report, *changes, isForReview, sources);
  if (llvm::Error error = problemsOf(workspace))
    return error;
  return outcome;
}

} // namespace cudalaunch
