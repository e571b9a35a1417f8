// Gets the facts of files: from the cache, or else from workers, which leave them in the cache.
#pragma once

#include "lint/facts/Facts.h"
#include "lint/facts/Location.h"
#include "lint/parse/Precompiler.h"
#include "lint/workers/Workers.h"

namespace cudalaunch {

/// Facts that stay serialised, since a run whose report is in the cache never needs them.
struct PackedFacts {
  std::vector<std::string> includes;
  int errorCount = 0;
  std::string bytes;
  /// The keys of the kernels that other files can launch.
  std::set<std::string> externalKernels = {};
};

/// A worker's answer: the PackedFacts, or why there are none.
JobResult packFacts(llvm::Expected<FileFacts> facts);

class Extraction {
public:
  /// The cache may be null.
  Extraction(const WorkerOptions &workers, const Cache *cache);

  /// Files that could not be parsed go to `failures`.
  std::map<std::string, PackedFacts> run(std::map<std::string, ParseOptions> files,
                                         std::vector<Remark> &failures);
  Disk &disk() { return disk_; }

private:
  struct Job {
    std::string file;
    ParseOptions options;
    /// Empty when the facts are not to be stored.
    std::string key = {};
  };
  std::optional<PackedFacts> lookUp(Job &job);
  JobResult extract(Job &job) const;

  const WorkerOptions &workers_;
  const Cache *cache_;
  Disk disk_;
  std::optional<Precompiler> precompiler_;
};

} // namespace cudalaunch
