#include "lint/driver/Reporting.h"

#include "lint/driver/Progress.h"
#include "lint/support/Cache.h"

namespace cudalaunch {
namespace {

JobResult unpackAndAnalyze(const std::vector<std::string> &inputs,
                           llvm::ArrayRef<PackedUnit> packed, const AnalysisOptions &options,
                           const Cache *cache = nullptr) {
  std::vector<Unit> units;
  for (const PackedUnit &unit : packed) {
    std::optional<FileFacts> facts = deserializeInPart(unit.facts.bytes);
    if (!facts)
      return {JobResult::Failed, "its facts are damaged"};
    units.push_back({std::move(*facts), unit.isInput, unit.facts.bytes});
  }
  const Report report = analyze(inputs, std::move(units), options, cache);
  return {JobResult::Done, encode(report)};
}

JobResult analyzeTogether(const std::vector<std::string> &inputs, llvm::ArrayRef<PackedUnit> units,
                          const AnalysisOptions &options, const WorkerOptions &workers,
                          const Cache *cache) {
  Progress progress("Analysing", units.size());
  JobResult answer;
  runInWorkers({.run = [&](size_t) { return unpackAndAnalyze(inputs, units, options, cache); },
                .done = [&](size_t, JobResult result) { answer = std::move(result); },
                .tick = [&] { progress.show(); }},
               workers);
  return answer;
}

std::vector<Remark> findCulprits(llvm::ArrayRef<PackedUnit> units, AnalysisOptions options,
                                 const WorkerOptions &workers) {
  Progress progress("Analysing", units.size());
  std::vector<Remark> culprits;
  options.threads = 1;
  const auto run = [&](size_t index) {
    return unpackAndAnalyze(units[index].facts.includes, units[index], options);
  };
  const auto done = [&](size_t index, const JobResult &result) {
    progress.end(units[index].path);
    if (result.end != JobResult::Done)
      culprits.push_back({{units[index].path}, result.bytes});
  };
  runInWorkers({.count = units.size(),
                .run = run,
                .done = done,
                .prepare = [&](size_t index) { progress.begin(units[index].path); },
                .tick = [&] { progress.show(); }},
               workers);
  return culprits;
}

std::string keyOf(const std::vector<std::string> &inputs, llvm::ArrayRef<PackedUnit> units,
                  AnalysisOptions options) {
  std::vector<std::pair<std::string, bool>> digests;
  digests.reserve(units.size());
  for (const PackedUnit &unit : units)
    digests.emplace_back(digestOf(unit.facts.bytes), unit.isInput);
  options.threads = 0;
  return encode("report", realPath("."), inputs, digests, options);
}

} // namespace

llvm::Expected<Report> reportOn(std::vector<std::string> inputs, llvm::ArrayRef<PackedUnit> units,
                                const AnalysisOptions &options, const WorkerOptions &workers,
                                const Cache *cache) {
  // With these, the analysis reads files that no key covers.
  if (options.nvcc || !options.measurements.empty() ||
      llvm::any_of(options.settingsByFile,
                   [](const auto &one) { return !one.second.recording.empty(); }))
    cache = nullptr;
  const std::string key = cache ? keyOf(inputs, units, options) : "";
  if (const std::optional<Cache::Entry> entry = cache ? cache->find(key) : std::nullopt)
    if (std::optional<Report> report = decode<Report>(entry->body))
      return std::move(*report);

  WorkerOptions forAll = workers;
  // The limit is for one file. Most take a small part of it, unless nvcc compiles them.
  constexpr size_t kFilesInLimit = 32;
  forAll.timeoutSeconds *= options.nvcc ? units.size() : 1 + units.size() / kFilesInLimit;
  JobResult result = analyzeTogether(inputs, units, options, forAll, cache);
  std::vector<Remark> culprits;
  if (result.end != JobResult::Done) {
    culprits = units.size() == 1 ? std::vector<Remark>{{{units.front().path}, result.bytes}}
                                 : findCulprits(units, options, workers);
    std::vector<PackedUnit> sound = units;
    for (const Remark &culprit : culprits) {
      std::erase(inputs, culprit.location.file);
      std::erase_if(sound,
                    [&](const PackedUnit &unit) { return unit.path == culprit.location.file; });
    }
    // The limits are for one file, and each of these has kept them.
    result = analyzeTogether(
        inputs, sound, options,
        {.timeoutSeconds = workers.timeoutSeconds * static_cast<unsigned>(units.size())}, cache);
  }
  std::optional<Report> report = result.as<Report>();
  if (!report)
    return llvm::createStringError("the files can be analysed one by one, but together " +
                                   result.problem());
  llvm::append_range(report->failures, culprits);
  if (cache && report->failures.empty())
    cache->store(key, "", result.bytes);
  return std::move(*report);
}

} // namespace cudalaunch
