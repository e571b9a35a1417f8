// Keeps what the rules found for the launches of each file, so that an edit redoes only the files
// whose launches or kernels it touches.
#pragma once

#include "lint/analysis/Analysis.h"
#include "lint/model/launch/Configurations.h"

namespace cudalaunch {

/// What the rules make of one configuration.
struct Verdict {
  std::vector<Finding> findings;
  LaunchReport launch;
  /// Whether it rests on the other configurations of its site, and of its kernel.
  bool readsSite = false, readsKernel = false;
};

class VerdictCache {
public:
  VerdictCache(const Cache &cache, llvm::ArrayRef<Configuration> configurations,
               const std::vector<Unit> &units, AnalysisOptions options);

  /// Fills in the verdicts that still hold, and returns the indices of the others.
  std::vector<size_t> load(std::vector<Verdict> &verdicts);
  /// Stores those that `load` left open.
  void store(llvm::ArrayRef<Verdict> verdicts) const;

private:
  struct Group {
    std::vector<size_t> indices;
    std::string key;
  };

  /// Of the other configurations that the verdicts have read.
  std::string digestOfOthers(const Group &group, llvm::ArrayRef<Verdict> verdicts) const;

  const Cache &cache_;
  llvm::ArrayRef<Configuration> configurations_;
  std::map<const FileFacts *, Group> open_;
  std::map<const Site *, std::string> bySite_;
  std::map<Location, std::string> byKernel_;
};

} // namespace cudalaunch
