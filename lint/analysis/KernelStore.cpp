#include "lint/analysis/KernelStore.h"

namespace cudalaunch {

KernelStore::KernelStore(const std::vector<Unit> &units) {
  for (const Unit &unit : units)
    entries_.try_emplace(&unit.facts, unit.packed);
}

std::shared_ptr<const Kernel> KernelStore::wholeOf(const FileFacts &file, const Kernel &kernel) {
  Entry &entry = entries_.at(&file);
  std::shared_ptr<const std::vector<Kernel>> kernels = entry.kernels.lock();
  if (entry.packed.empty())
    return {kernels, &kernel};
  if (!kernels) {
    recent_.pop_front();
    kernels = std::make_shared<const std::vector<Kernel>>(deserializeKernels(entry.packed).value());
    entry.kernels = recent_.emplace_back(kernels);
  }
  return {kernels, &(*kernels)[&kernel - file.kernels.data()]};
}

} // namespace cudalaunch
