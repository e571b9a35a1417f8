#include "lint/driver/Analysis.h"

#include "lint/driver/Join.h"
#include "rules/Rules.h"

#include <llvm/Support/ThreadPool.h>

namespace cudalaunch {
namespace {

/// The files that the user asked about: the inputs, and what the input sources include.
class Scope {
public:
  Scope(const std::vector<std::string> &inputs, const std::vector<Unit> &units)
      : files_(inputs.begin(), inputs.end()) {
    for (const Unit &unit : units)
      if (unit.isInput)
        files_.insert(unit.facts.includes.begin(), unit.facts.includes.end());
  }

  bool holds(const Location &location) const { return files_.contains(location.file); }
  bool holds(const Finding &finding) const {
    return holds(finding.location) || llvm::any_of(finding.related, [&](const Remark &remark) {
             return holds(remark.location);
           });
  }
  bool holds(const Configuration &configuration) const {
    return (configuration.site && holds(configuration.site->location)) ||
           (configuration.kernel &&
            (holds(configuration.kernel->location) ||
             llvm::any_of(configuration.kernel->accesses,
                          [&](const Access &access) { return holds(access.location); })));
  }

private:
  std::set<std::string> files_;
};

template <class T> void sortDistinct(std::vector<T> &items) {
  llvm::sort(items);
  items.erase(llvm::unique(items), items.end());
}

/// One finding for each rule, line and subject: the gravest.
std::vector<Finding> merged(std::vector<Finding> findings) {
  llvm::stable_sort(findings, [](const Finding &a, const Finding &b) {
    return std::tie(a.severity, a.cost) > std::tie(b.severity, b.cost);
  });
  std::map<std::tuple<std::string, int, std::string, std::string>, Finding> places;
  for (const Finding &finding : findings) {
    const Location &location = finding.location;
    const auto [entry, added] =
        places.try_emplace({location.file, location.line, finding.rule, finding.subject}, finding);
    Finding &kept = entry->second;
    if (added || finding.severity < kept.severity)
      continue;
    if (location != kept.location)
      kept.related.push_back({location, "this access too"});
    llvm::append_range(kept.related, finding.related);
  }
  std::vector<Finding> result;
  for (auto &[place, finding] : places) {
    std::set<Location> listed;
    std::erase_if(finding.related,
                  [&](const Remark &remark) { return !listed.insert(remark.location).second; });
    result.push_back(std::move(finding));
  }
  // A line that is column-major under one launch is not also strided under another.
  std::set<std::pair<Location, Severity>> columnMajor;
  for (const Finding &finding : result)
    if (finding.rule == "column-major-access")
      columnMajor.emplace(finding.location, finding.severity);
  std::erase_if(result, [&](const Finding &finding) {
    return finding.rule == "strided-access" &&
           (columnMajor.contains({finding.location, finding.severity}) ||
            columnMajor.contains({finding.location, Severity::Warning}));
  });
  llvm::stable_sort(result,
                    [](const Finding &a, const Finding &b) { return a.location < b.location; });
  return result;
}

void listFiles(const std::vector<std::string> &inputs, const std::vector<Unit> &units,
               const Joined &joined, const Scope &scope, Report &report) {
  std::map<std::string, FileReport> files;
  const auto entryFor = [&](const std::string &path) -> FileReport & {
    return files.try_emplace(path, path).first->second;
  };
  for (const std::string &input : inputs)
    entryFor(input);
  std::set<Location> instantiated;
  for (const Unit &unit : units)
    for (const Kernel &kernel : unit.facts.kernels)
      instantiated.insert(kernel.location);
  for (const auto &[facts, isInput] : units) {
    FileReport &file = entryFor(facts.path);
    file.parseErrors = facts.errorCount;
    file.errors = facts.errors;
    file.missingHeaders = facts.missingHeaders;
    llvm::append_range(report.skipped, facts.skipped);
    for (const auto &[location, name] : facts.uninstantiated)
      if (!instantiated.contains(location) && std::ranges::binary_search(inputs, location.file))
        report.skipped.push_back(
            {location, "kernel template '" + name + "' is never instantiated"});
  }
  std::erase_if(report.skipped,
                [&](const Remark &remark) { return !scope.holds(remark.location); });
  for (const auto &[id, outcome] : joined.sites) {
    if (!scope.holds(outcome.site->location))
      continue;
    FileReport &file = entryFor(outcome.site->location.file);
    ++file.launchesWritten;
    if (outcome.obstacle.empty())
      ++file.launchesAnalyzed;
    else
      report.unanalyzed.push_back({outcome.site->location, outcome.obstacle});
  }
  llvm::sort(report.unanalyzed);
  sortDistinct(report.skipped);
  for (auto &[path, file] : files)
    report.files.push_back(std::move(file));
}

} // namespace

Report analyze(const std::vector<std::string> &inputs, const std::vector<Unit> &units,
               const AnalysisOptions &options) {
  const Scope scope(inputs, units);
  Joined joined = join(units);
  std::erase_if(joined.configurations, [&](const Configuration &one) { return !scope.holds(one); });

  struct Outcome {
    std::vector<Finding> findings;
    std::optional<LaunchReport> launch;
  };
  std::vector<Outcome> outcomes(joined.configurations.size());
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(options.threads));
  for (size_t i = 0; i < outcomes.size(); ++i)
    pool.async([&configuration = joined.configurations[i], &outcome = outcomes[i]] {
      LaunchModel model(configuration);
      outcome.findings = check(model);
      if (configuration.site)
        outcome.launch = model.report();
    });
  pool.wait();

  Report report;
  report.gpu = options.settings.gpu.name;
  for (Outcome &outcome : outcomes) {
    for (Finding &finding : outcome.findings)
      if (options.settings.rules.contains(finding.rule) && scope.holds(finding))
        report.findings.push_back(std::move(finding));
    if (outcome.launch)
      report.launches.push_back(std::move(*outcome.launch));
  }
  report.findings = merged(std::move(report.findings));
  std::ranges::stable_sort(report.launches, {}, &LaunchReport::location);
  listFiles(inputs, units, joined, scope, report);
  return report;
}

} // namespace cudalaunch
