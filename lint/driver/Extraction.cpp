#include "lint/driver/Extraction.h"

#include "lint/driver/Progress.h"
#include "lint/extract/Extract.h"
#include "lint/facts/Encoding.h"
#include "lint/support/Paths.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace cudalaunch {

JobResult packFacts(llvm::Expected<FileFacts> facts) {
  if (!facts)
    return {JobResult::Failed, toString(facts.takeError())};
  PackedFacts packed{facts->includes, facts->errorCount, {}};
  for (const Kernel &kernel : facts->kernels)
    if (kernel.isExternal)
      packed.externalKernels.insert(kernel.key);
  packed.bytes = serialize(std::move(*facts));
  return {JobResult::Done, encode(packed)};
}

Extraction::Extraction(const WorkerOptions &workers, const Cache *cache)
    : workers_(workers), cache_(cache) {
  if (cache)
    precompiler_.emplace(*cache, disk_);
}

std::optional<PackedFacts> Extraction::lookUp(Job &job) {
  const auto file = llvm::MemoryBuffer::getFile(job.file);
  if (!file)
    return std::nullopt;
  const std::string_view text = (*file)->getBuffer();
  // With the text in the key, going back to an earlier version of a file finds its facts again.
  std::map<std::string, std::string> edits;
  for (const auto &[path, edited] : job.options.unsaved)
    edits[path] = digestOf(edited);
  job.key = encode("facts", job.file, digestOf(text), fingerprintOf(job.options),
                   job.options.cudaArch, job.options.newestCudaArch, edits);
  if (const std::optional<Cache::Entry> entry = cache_->find(job.key)) {
    const auto traces = decode<std::vector<Trace>>(entry->head);
    if (traces &&
        llvm::all_of(*traces, [&](const Trace &trace) { return disk_.confirms(trace, job.file); }))
      if (std::optional<PackedFacts> facts = decode<PackedFacts>(entry->body))
        return facts;
  }
  // A fix leaves the includes that a file opens with alone.
  precompiler_->expect(job.file, isPython(job.file) ? "" : text, job.options);
  job.options.precompiler = &*precompiler_;
  return std::nullopt;
}

JobResult Extraction::extract(Job &job) const {
  std::vector<Trace> traces;
  job.options.traces = job.key.empty() ? nullptr : &traces;
  JobResult result = packFacts(extractFacts(job.file, job.options));
  if (!job.key.empty() && result.end == JobResult::Done)
    cache_->store(job.key, encode(traces), result.bytes);
  return result;
}

std::map<std::string, PackedFacts> Extraction::run(std::map<std::string, ParseOptions> files,
                                                   std::vector<Remark> &failures) {
  std::map<std::string, PackedFacts> results;
  std::vector<Job> jobs;
  for (auto &[file, options] : files) {
    Job job{file, std::move(options)};
    job.options.disk = &disk_;
    if (std::optional<PackedFacts> facts = cache_ ? lookUp(job) : std::nullopt)
      results.emplace(file, std::move(*facts));
    else
      jobs.push_back(std::move(job));
  }

  Progress progress("Reading", jobs.size());
  while (!jobs.empty()) {
    std::vector<Job> retries;
    // A layer is made by the first job that needs it. A second one would only make it too.
    llvm::StringMap<size_t> makers;
    std::vector<bool> hasEnded(jobs.size());
    const auto layers = llvm::map_to_vector<0>(jobs, [&](const Job &job) {
      return job.options.precompiler ? precompiler_->sharedLayersOf(job.file)
                                     : std::vector<std::string>();
    });
    const auto awaitsLayer = [&](size_t index) {
      return llvm::any_of(layers[index], [&](const std::string &layer) {
        return makers.contains(layer) && !hasEnded[makers.at(layer)];
      });
    };
    const auto prepare = [&](size_t index) {
      for (const std::string &layer : layers[index])
        makers.try_emplace(layer, index);
      // Done before the fork, it serves the later workers too.
      disk_.projectOf(jobs[index].file).listFiles();
      if (jobs[index].options.precompiler)
        precompiler_->loadShared(jobs[index].file);
      progress.begin(jobs[index].file);
    };
    const auto done = [&](size_t index, const JobResult &result) {
      Job &job = jobs[index];
      hasEnded[index] = true;
      // Precompiling broken code may fail where parsing it does not, and must cost only time.
      if ((result.end == JobResult::Failed || result.end == JobResult::Crashed) &&
          std::exchange(job.options.precompiler, nullptr)) {
        retries.push_back(job);
        return;
      }
      progress.end(job.file);
      if (std::optional<PackedFacts> facts = result.as<PackedFacts>())
        results.emplace(job.file, std::move(*facts));
      else
        failures.push_back({{job.file}, result.problem()});
    };
    runInWorkers({.count = jobs.size(),
                  .run = [&](size_t index) { return extract(jobs[index]); },
                  .done = done,
                  .prepare = prepare,
                  .prefersToWait = awaitsLayer,
                  .tick = [&] { progress.show(); }},
                 workers_);
    jobs = std::move(retries);
  }
  return results;
}

} // namespace cudalaunch
