#include "lint/driver/Lint.h"

#include "lint/driver/Remedies.h"
#include "lint/driver/Reporting.h"
#include "lint/driver/Units.h"
#include "lint/driver/Verification.h"
#include "lint/extract/TemplateSizes.h"
#include "lint/report/EqualLaunches.h"
#include "lint/report/Ranking.h"
#include "lint/support/Paths.h"
#include "lint/workspace/Inputs.h"
#include "rules/Rules.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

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

/// The files that each source's parse took in.
using Includes = std::map<std::string, std::vector<std::string>>;

AnalysisOptions withSettings(AnalysisOptions options, Workspace &workspace,
                             const Includes &sources) {
  for (const auto &[source, includes] : sources)
    options.settingsByFile[source] = workspace.settingsFor(source, source);
  for (const auto &[source, includes] : sources)
    for (const std::string &file : includes)
      if (!options.settingsByFile.contains(file))
        options.settingsByFile[file] = workspace.settingsFor(file, source);
  options.settings = sources.empty() ? workspace.policyFor(realPath(".") + "/").settings
                                     : options.settingsByFile[sources.begin()->first];
  for (const auto &[file, settings] : options.settingsByFile)
    options.settings.rules.insert(settings.rules.begin(), settings.rules.end());
  return options;
}

/// Only a file that assumed a template argument of that name is parsed again for a size.
std::map<std::string, std::vector<std::string>>
sizeFlagsFor(llvm::ArrayRef<PackedUnit> units, Workspace &workspace, std::set<std::string> &used) {
  std::map<std::string, std::vector<std::string>> flags;
  for (const PackedUnit &unit : units) {
    const std::map<std::string, double> &sizes = workspace.policyFor(unit.path).settings.sizes;
    const FileFacts facts =
        sizes.empty() ? FileFacts() : deserializeInPart(unit.facts.bytes).value_or(FileFacts());
    for (const auto &[name, value] : sizes)
      if (llvm::any_of(facts.kernels, [&](const Kernel &kernel) {
            return llvm::StringRef(", " + kernel.assumption).contains(", " + name + " = ");
          })) {
        flags[unit.path].push_back(llvm::formatv("-D{0}={1:F0}", sizeMacroFor(name), value));
        used.insert(name);
      }
  }
  return flags;
}

llvm::Expected<Report> readAndAnalyze(std::vector<std::string> inputs, const Options &options,
                                      Workspace &workspace, const Cache *cache) {
  std::vector<Remark> failures;
  Extraction extraction(options.workers, cache);
  std::vector<PackedUnit> units = parseUnits(inputs, workspace, extraction, failures);
  std::set<std::string> templateSizes;
  std::map<std::string, std::vector<std::string>> sizeFlags =
      sizeFlagsFor(units, workspace, templateSizes);
  const auto parseAgain = [&](const std::set<std::string> &files, const Texts &texts) {
    std::map<std::string, ParseOptions> jobs;
    for (const PackedUnit &unit : units)
      if (std::optional<ParseOptions> parse =
              files.contains(unit.path)
                  ? llvm::expectedToOptional(workspace.parseOptionsFor(unit.path))
                  : std::nullopt) {
        llvm::copy_if(texts, std::inserter(parse->unsaved, parse->unsaved.end()),
                      [&](const auto &text) { return reads(unit, text.first); });
        llvm::append_range(parse->flags, sizeFlags[unit.path]);
        jobs.emplace(unit.path, std::move(*parse));
      }
    std::vector<Remark> unparsed;
    return extraction.run(std::move(jobs), unparsed);
  };
  if (const auto files = llvm::make_first_range(sizeFlags); !sizeFlags.empty())
    for (auto &[file, facts] : parseAgain({files.begin(), files.end()}, {}))
      std::ranges::find(units, file, &PackedUnit::path)->facts = std::move(facts);
  for (const Remark &failure : failures)
    std::erase(inputs, failure.location.file);
  Includes sources;
  for (const PackedUnit &unit : units)
    sources[unit.path] = unit.facts.includes;
  const AnalysisOptions analysis = withSettings(options.analysis, workspace, sources);
  llvm::Expected<Report> report = reportOn(inputs, units, analysis, options.workers, cache);
  if (!report)
    return report;
  llvm::append_range(report->failures, failures);
  report->usedSizes.merge(templateSizes);
  const auto analyzeEdited = [&](llvm::ArrayRef<PackedUnit> edited) {
    AnalysisOptions again = analysis;
    again.nvcc.reset();
    again.measurements.clear();
    again.advisesAll = false;
    // A fix may not bring in a bug whose rule is switched off. Nothing else is asked of the text.
    again.settings.rules.clear();
    for (const Rule &rule : allRules())
      if (!rule.isAboutSpeedOfLaunch)
        again.settings.rules.emplace(rule.name);
    for (Settings &settings : llvm::make_second_range(again.settingsByFile))
      settings.rules = again.settings.rules;
    return llvm::expectedToOptional(reportOn(inputs, edited, again, options.workers, cache));
  };
  const VerificationInput verification{units,           parseAgain,   {}, extraction.disk(),
                                       options.workers, analyzeEdited};
  verifyFixes(*report, verification);
  verifyRemedies(*report, verification);
  std::set<std::string> gpus;
  for (const auto &[source, includes] : sources)
    gpus.insert(analysis.settingsByFile.at(source).gpu.name);
  if (gpus.size() > 1)
    report->gpu = llvm::join(gpus, ",");
  return report;
}

} // namespace

Report analyzeIn(Workspace &workspace, const std::string &input, Unit unit,
                 const AnalysisOptions &options) {
  const Includes source{{unit.facts.path, unit.facts.includes}};
  std::vector<Unit> units;
  units.push_back(std::move(unit));
  return analyze({input}, std::move(units), withSettings(options, workspace, source));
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

  std::optional<Cache> cache;
  if (!options.cacheFolder.empty())
    cache.emplace(options.cacheFolder, options.cacheBytes);
  llvm::Expected<Report> report =
      readAndAnalyze(inputs, options, workspace, cache ? &*cache : nullptr);
  if (cache)
    cache->prune();
  if (!report)
    return report.takeError();
  Outcome outcome{std::move(*report), {}};
  llvm::append_range(outcome.report.failures, failures);
  for (const std::string &input : inputs)
    if (uint64_t bytes = 0; !llvm::sys::fs::file_size(input, bytes) && bytes == 0)
      outcome.report.skipped.push_back({{input}, "the file is empty"});

  SourceLines sources;
  outcome.hidden = applyPolicies(outcome.report, workspace, sources);
  const bool isForReview = options.format != Format::Text && options.format != Format::Json;
  if (changes)
    outcome.hidden.unchanged = keepChanged(outcome.report, *changes, isForReview, sources);
  if (llvm::Error error = problemsOf(workspace))
    return error;
  addFixHints(outcome.report);
  if (options.mergesLaunches)
    mergeEqualLaunches(outcome.report);
  // A baseline holds each finding, so that removing one does not bring out the next.
  if (options.newBaseline.empty())
    foldCommon(outcome.report);
  return outcome;
}

} // namespace cudalaunch
