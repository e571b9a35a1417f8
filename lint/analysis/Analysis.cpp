#include "lint/analysis/Analysis.h"

#include "lint/analysis/Join.h"
#include "lint/analysis/Merge.h"
#include "lint/analysis/RuleRunner.h"
#include "rules/Rules.h"
#include "rules/support/Triage.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace cudalaunch {
namespace {

/// The files that the user asked about: the inputs, and what the input sources include.
class AskedFiles {
public:
  AskedFiles(const std::vector<std::string> &inputs, const std::vector<Unit> &units)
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
             llvm::any_of(configuration.kernel->accesses(),
                          [&](const Access &access) { return holds(access.location); })));
  }

private:
  std::set<std::string> files_;
};

/// The configurations have their own copies. A rule looks only at the launches beside its own.
void dropJoined(FileFacts &facts) {
  facts.calls = std::vector<Call>();
  std::vector<Launch> &all = facts.launches;
  const auto areNeighbours = [&](size_t first) {
    return first + 1 < all.size() && all[first].owner == all[first + 1].owner &&
           all[first].site != all[first + 1].site;
  };
  for (size_t index = 0; index < all.size(); ++index) {
    Launch launch = std::exchange(all[index], {});
    Launch &kept = all[index];
    std::tie(kept.site, kept.owner) = std::tie(launch.site, launch.owner);
    if (areNeighbours(index) || (index > 0 && areNeighbours(index - 1)))
      kept = std::move(launch);
  }
}

template <class T> void sortDistinct(std::vector<T> &items) {
  llvm::sort(items);
  items.erase(llvm::unique(items), items.end());
}

std::vector<Finding> checkHostCode(const std::vector<Unit> &units, const Report &report,
                                   const AnalysisOptions &options) {
  std::map<Location, std::vector<const LaunchReport *>> launches;
  for (const LaunchReport &launch : report.launches)
    launches[launch.location].push_back(&launch);
  const auto files = llvm::map_to_vector(units, [](const Unit &unit) { return &unit.facts; });
  return check(HostProgram(files, std::move(launches)),
               std::bind_front(&AnalysisOptions::selects, &options));
}

void listFiles(const std::vector<std::string> &inputs, const std::vector<Unit> &units,
               const Joined &joined, const AskedFiles &scope, Report &report) {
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
  for (const FileFacts &facts : llvm::map_range(units, std::mem_fn(&Unit::facts))) {
    FileReport &file = entryFor(facts.path);
    file.parseErrors = facts.errorCount;
    file.errors = facts.errors;
    file.missingHeaders = facts.missingHeaders;
    llvm::append_range(report.skipped, facts.skipped);
    for (const auto &[location, name] : facts.uninstantiated)
      if (!instantiated.contains(location) &&
          std::ranges::binary_search(inputs, location.file.str()))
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

Report analyze(const std::vector<std::string> &inputs, std::vector<Unit> units,
               const AnalysisOptions &options, const Cache *cache) {
  const AskedFiles scope(inputs, units);
  Joined joined = join(units);
  for (Unit &unit : units)
    dropJoined(unit.facts);
  std::erase_if(joined.configurations, [&](const Configuration &one) { return !scope.holds(one); });

  Report report;
  report.gpu = options.settings.gpu.name;
  report.gpuIsCalibrated = options.settings.gpu.isCalibrated &&
                           llvm::all_of(options.settingsByFile, [](const auto &one) {
                             return one.second.gpu.isCalibrated;
                           });
  for (const Configuration &one : joined.configurations)
    if (one.isOneOfTooMany)
      report.skipped.push_back(
          {one.site->location, "this launch has over " + std::to_string(kMaxConfigurations) +
                                   " choices of kernel and block, and the rest were not checked"});
  std::vector<Finding> findings =
      runRules(std::move(joined.configurations), units, options, cache, report);
  llvm::append_range(findings, checkHostCode(units, report, options));
  std::erase_if(findings, [&](const Finding &finding) { return !scope.holds(finding); });
  report.findings = merged(std::move(findings));
  weighByRecording(report);
  listFiles(inputs, units, joined, scope, report);
  return report;
}

} // namespace cudalaunch
