#include "lint/analysis/KernelStore.h"

namespace cudalaunch {

KernelStore::KernelStore(const std::vector<Unit> &units) {
  for (const Unit &unit : units)
    entries_.try_emplace(&unit.facts, unit.packed);
}

std::shared_ptr<const Kernel> KernelStore::wholeOf(const FileFacts &file, const Kernel &kernel) {
  Entry &entry = entries_.at(&file);
  std::shared_ptr<Groups> groups = entry.groups.lock();
  if (entry.packed.empty())
    return {groups, &kernel};
  if (!groups) {
    recent_.pop_front();
    entry.groups = groups = recent_.emplace_back(std::make_shared<Groups>());
  }
  const size_t index = &kernel - file.kernels.data();
  const auto [group, isNew] = groups->try_emplace(index / kKernelsPerGroup);
  if (isNew)
    group->second = deserializeKernels(entry.packed, group->first).value();
  return {groups, &group->second[index % kKernelsPerGroup]};
}

} // namespace cudalaunch
