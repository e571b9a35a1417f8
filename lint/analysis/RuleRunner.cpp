#include "lint/analysis/RuleRunner.h"

#include "lint/analysis/Instances.h"
#include "lint/analysis/KernelStore.h"
#include "lint/analysis/Measurements.h"
#include "lint/analysis/Ptxas.h"
#include "lint/analysis/RecordedSizes.h"
#include "lint/analysis/VerdictCache.h"
#include "lint/fix/Description.h"
#include "lint/workers/Workers.h"
#include "rules/Rules.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <numeric>

namespace cudalaunch {
namespace {

class RuleRunner {
public:
  RuleRunner(std::vector<Configuration> configurations, const std::vector<Unit> &units,
             const AnalysisOptions &options, Report &report)
      : configurations_(std::move(configurations)), options_(options), report_(report),
        kernels_(units) {
    std::ranges::stable_sort(configurations_, {}, [](const Configuration &one) {
      return std::pair(!one.site, one.site ? one.site->location : one.kernel->location);
    });
    for (Configuration &one : configurations_) {
      const Settings &settings = settingsOf(one);
      one = withSizes(std::move(one), settings.sizes, report.usedSizes);
      if (one.site)
        bySite_[one.site].push_back(&one);
      if (one.kernel)
        byKernel_[one.kernel->location].push_back(&one);
    }
    markInstances(configurations_);
  }

  std::vector<Finding> run(std::vector<Unit> &units, const Cache *cache) {
    if (options_.nvcc)
      compile(*options_.nvcc);
    if (!options_.measurements.empty())
      loadMeasurements();
    loadRecordings();
    // From here on only whole kernels are read.
    for (Unit &unit : units)
      for (Kernel &kernel : unit.facts.kernels)
        if (!unit.packed.empty())
          kernel.parameters = std::vector<Parameter>();
    std::vector<Verdict> verdicts(configurations_.size());
    std::vector<size_t> order(verdicts.size());
    std::iota(order.begin(), order.end(), 0);
    std::optional<VerdictCache> kept;
    if (cache)
      order = kept.emplace(*cache, configurations_, units, options_).load(verdicts);
    // Kernel by kernel, so that each is unpacked once.
    std::ranges::stable_sort(order, {}, [&](size_t index) {
      return std::pair(configurations_[index].kernelUnit, configurations_[index].kernel);
    });
    runRules(order, verdicts);
    if (kept)
      kept->store(verdicts);
    std::vector<Finding> findings;
    for (auto [configuration, verdict] : llvm::zip(configurations_, verdicts)) {
      for (Finding &finding : verdict.findings) {
        if (configuration.site)
          finding.launches = {report_.launches.size()};
        findings.push_back(std::move(finding));
      }
      if (configuration.site || options_.advisesAll)
        (configuration.site ? report_.launches : report_.unlaunched)
            .push_back(std::move(verdict.launch));
    }
    return findings;
  }

private:
  struct Whole {
    std::shared_ptr<const Kernel> kernel;
    Configuration configuration;
  };

  Whole wholeOf(const Configuration &one) {
    Whole whole{one.kernel ? kernels_.wholeOf(*one.kernelUnit, *one.kernel) : nullptr, one};
    whole.configuration.kernel = whole.kernel.get();
    return whole;
  }

  const Settings &settingsOf(const Configuration &one) const {
    const Settings &own =
        options_.settingsOf(one.site ? one.site->location.file : one.kernel->location.file);
    const auto recorded = onRecordedGpu_.find(&own);
    return recorded == onRecordedGpu_.end() ? own : recorded->second;
  }

  void compile(const std::string &nvcc) {
    for (const Configuration &one : configurations_)
      if (one.kernel && one.kernel->assumption.empty())
        resources_.try_emplace(one.kernelUnit);
    const auto files = llvm::to_vector(llvm::make_first_range(resources_));
    const auto ask = [&](size_t index) -> JobResult {
      llvm::Expected<ResourcesByKernel> resources =
          askPtxas(nvcc, *files[index], options_.settingsOf(files[index]->path));
      if (!resources)
        return {JobResult::Failed, toString(resources.takeError())};
      return {JobResult::Done, encode(*resources)};
    };
    const auto done = [&](size_t index, const JobResult &result) {
      if (auto resources = result.as<ResourcesByKernel>())
        resources_[files[index]] = std::move(*resources);
      else
        report_.failures.push_back({{files[index]->path}, "--ptxas: " + result.problem()});
    };
    runInWorkers({.count = files.size(), .run = ask, .done = done}, {.count = options_.threads});
  }

  void loadMeasurements() {
    if (llvm::Error error =
            readMeasurements(options_.measurements, configurations_).moveInto(measurements_))
      report_.failures.push_back({{options_.measurements}, toString(std::move(error))});
    llvm::append_range(report_.skipped, measurements_.dropped);
    if (!measurements_.byConfiguration.empty())
      report_.measuredOn = measurements_.gpu;
  }

  void loadRecordings() {
    std::map<std::string, std::vector<Configuration *>> byRecording{
        {options_.settings.recording, {}}};
    for (Configuration &one : configurations_)
      if (one.site)
        byRecording[settingsOf(one).recording].push_back(&one);
    byRecording.erase("");
    for (const auto &[path, configurations] : byRecording) {
      llvm::Expected<Recording> recording = readRecording(path);
      if (!recording) {
        report_.failures.push_back({{path}, toString(recording.takeError())});
        continue;
      }
      llvm::append_range(report_.skipped, applyRecording(*recording, configurations));
      if (llvm::none_of(configurations,
                        [](const Configuration *one) { return one->timeShare.has_value(); }))
        continue;
      report_.recordedOn = recording->gpu;
      if (const std::optional<Gpu> gpu = gpuOf(*recording))
        for (const Configuration *one : configurations)
          adopt(*gpu, settingsOf(*one));
    }
  }

  void adopt(const Gpu &gpu, const Settings &settings) {
    // An architecture, as from a compile command, leaves open which of its cards is meant.
    if (settings.gpu.isNamed &&
        settings.gpu.name != "sm_" + std::to_string(gpu.architecture.version))
      return;
    onRecordedGpu_.emplace(&settings, settings).first->second.gpu = gpu;
    report_.gpu = gpu.name;
    report_.gpuIsCalibrated = gpu.isCalibrated;
  }

  std::optional<Resources> resourcesFor(const Configuration &one) const {
    const auto found = resources_.find(one.kernelUnit);
    return found == resources_.end() ? std::nullopt : resourcesOf(*one.kernel, found->second);
  }

  /// An edit serves every configuration of the site, so each must bear it.
  bool allAdmit(const Configuration &one, const Candidate &candidate) {
    return llvm::all_of(bySite_.at(one.site), [&](const Configuration *other) {
      return other == &one ||
             LaunchContext(wholeOf(*other).configuration, settingsOf(*other), resourcesFor(*other))
                 .fixes()
                 .admits(candidate);
    });
  }

  /// Cuts the list into a few parts for each worker, between two files where it can.
  std::vector<llvm::ArrayRef<size_t>> partsOf(llvm::ArrayRef<size_t> order) const {
    constexpr size_t kPartsPerWorker = 16, kLeast = 4;
    const size_t usual = std::max(order.size() / (kPartsPerWorker * options_.threads), kLeast);
    std::vector<llvm::ArrayRef<size_t>> parts;
    while (!order.empty()) {
      size_t size = options_.threads > 1 ? usual : order.size();
      while (size < std::min(order.size(), 2 * usual) &&
             configurations_[order[size]].kernelUnit == configurations_[order[size - 1]].kernelUnit)
        ++size;
      parts.push_back(order.take_front(size));
      order = order.drop_front(parts.back().size());
    }
    return parts;
  }

  void runRules(llvm::ArrayRef<size_t> order, std::vector<Verdict> &verdicts) {
    const std::vector<llvm::ArrayRef<size_t>> parts = partsOf(order);
    const auto verdictsOf = [&](size_t part) {
      return llvm::map_to_vector<0>(parts[part], [&](size_t index) { return runRules(index); });
    };
    const auto done = [&](size_t part, const JobResult &result) {
      // What ended a worker then ends this process too, and is reported as any crash is.
      auto found = result.as<llvm::SmallVector<Verdict, 0>>();
      for (auto [index, verdict] :
           llvm::zip(parts[part], found ? *found : found.emplace(verdictsOf(part))))
        verdicts[index] = std::move(verdict);
    };
    if (parts.size() == 1)
      return done(0, {});
    runInWorkers(
        {.count = parts.size(),
         .run = [&](size_t part) { return JobResult{JobResult::Done, encode(verdictsOf(part))}; },
         .done = done},
        {.count = options_.threads});
  }

  Verdict runRules(size_t index) {
    const Configuration &one = configurations_[index];
    const auto measured = measurements_.byConfiguration.find(index);
    const Whole whole = wholeOf(one);
    Verdict verdict;
    // Without siblings now, it rests on their absence.
    verdict.readsSite = one.site && bySite_.at(one.site).size() == 1;
    LaunchFixes::SiblingCheck suitsSiblings;
    if (one.site && bySite_.at(one.site).size() > 1)
      suitsSiblings = [&](const Candidate &candidate) {
        verdict.readsSite = true;
        return allAdmit(one, candidate);
      };
    const LaunchContext launch(
        whole.configuration, settingsOf(one), resourcesFor(one),
        measured == measurements_.byConfiguration.end() ? std::vector<Measurement>()
                                                        : measured->second,
        suitsSiblings, [&](LaunchViews::Visitor visit) {
          verdict.readsKernel = true;
          for (const Configuration *other : byKernel_.at(one.kernel->location))
            visit(wholeOf(*other).configuration);
        });
    verdict.findings = check(launch, std::bind_front(&AnalysisOptions::selects, &options_));
    verdict.launch = reportOn(launch, launch.traffic());
    if (options_.advisesAll)
      addAdvice(launch.fixes(), verdict.launch);
    if (launch.hazards().isCutShort()) {
      verdict.launch.gaps.push_back(
          {launch.kernel().location,
           "the search for races stopped at its limit, before the end of this kernel"});
      for (Finding &finding : verdict.findings)
        if (finding.fix)
          finding.fix->isSafe = false;
    }
    return verdict;
  }

  std::vector<Configuration> configurations_;
  const AnalysisOptions &options_;
  Report &report_;
  KernelStore kernels_;
  std::map<const Site *, std::vector<const Configuration *>> bySite_;
  std::map<Location, std::vector<const Configuration *>> byKernel_;
  std::map<const FileFacts *, ResourcesByKernel> resources_;
  Measurements measurements_;
  /// For the settings that name no card.
  std::map<const Settings *, Settings> onRecordedGpu_;
};

} // namespace

std::vector<Finding> runRules(std::vector<Configuration> configurations, std::vector<Unit> &units,
                              const AnalysisOptions &options, const Cache *cache, Report &report) {
  return RuleRunner(std::move(configurations), units, options, report).run(units, cache);
}

} // namespace cudalaunch
