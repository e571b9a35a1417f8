#include "lint/analysis/VerdictCache.h"

#include "lint/facts/Encoding.h"
#include "lint/support/Cache.h"

namespace cudalaunch {

VerdictCache::VerdictCache(const Cache &cache, llvm::ArrayRef<Configuration> configurations,
                           const std::vector<Unit> &units, AnalysisOptions options)
    : cache_(cache), configurations_(configurations) {
  std::map<const FileFacts *, std::string> digests;
  for (const Unit &unit : units)
    digests[&unit.facts] = digestOf(unit.packed);
  options.threads = 0;
  // Another file in the run then changes no key.
  std::erase_if(options.settingsByFile, [usual = encode(options.settings)](const auto &one) {
    return encode(one.second) == usual;
  });
  const std::string common = digestOf(encode("verdicts", options));
  const auto extend = [](std::string &digest, const std::string &more) {
    digest = digestOf(digest + more);
  };
  for (const auto [index, one] : llvm::enumerate(configurations)) {
    // A new member stops the build here, and must go into the key.
    const auto &[site, kernel, name, launch, isDispatched, unit, kernelUnit, syntax, isIncomplete,
                 sharesKernel, optedIn, repeats, hasOtherCallers, isOneOfTooMany, recorded,
                 registers, microseconds, isOnlyRecorded, share] = one;
    const std::string own = digestOf(encode(
        common, digests[unit], digests[kernelUnit], site ? site->id : 0,
        kernel ? kernel - kernelUnit->kernels.data() : -1, syntax ? syntax->owner : 0,
        syntax != nullptr, name, launch, isDispatched, isIncomplete, sharesKernel, optedIn, repeats,
        hasOtherCallers, isOneOfTooMany, recorded, registers, microseconds, isOnlyRecorded, share));
    Group &group = open_[unit ? unit : kernelUnit];
    group.indices.push_back(index);
    extend(group.key, own);
    extend(bySite_[site], own);
    if (kernel)
      extend(byKernel_[kernel->location], own);
  }
}

std::string VerdictCache::digestOfOthers(const Group &group,
                                         llvm::ArrayRef<Verdict> verdicts) const {
  std::string all;
  for (const auto [index, verdict] : llvm::zip(group.indices, verdicts)) {
    const Configuration &one = configurations_[index];
    all += verdict.readsSite ? bySite_.at(one.site) : "";
    all += verdict.readsKernel ? byKernel_.at(one.kernel->location) : "";
  }
  return digestOf(all);
}

std::vector<size_t> VerdictCache::load(std::vector<Verdict> &verdicts) {
  std::vector<size_t> missing;
  std::erase_if(open_, [&](const auto &file) {
    const Group &group = file.second;
    const std::optional<Cache::Entry> entry = cache_.find(group.key);
    auto stored = entry ? decode<std::vector<Verdict>>(entry->body) : std::nullopt;
    if (!entry || !stored || digestOfOthers(group, *stored) != entry->head) {
      llvm::append_range(missing, group.indices);
      return false;
    }
    for (const auto [index, verdict] : llvm::zip(group.indices, *stored))
      verdicts[index] = std::move(verdict);
    return true;
  });
  return missing;
}

void VerdictCache::store(llvm::ArrayRef<Verdict> verdicts) const {
  for (const Group &group : llvm::make_second_range(open_)) {
    std::vector<Verdict> own;
    own.reserve(group.indices.size());
    for (const size_t index : group.indices)
      own.push_back(verdicts[index]);
    cache_.store(group.key, digestOfOthers(group, own), encode(own));
  }
}

} // namespace cudalaunch
