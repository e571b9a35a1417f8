#include "lint/analysis/KernelStore.h"

namespace cudalaunch {

std::optional<Unit> unpackInPart(std::string_view packed, bool isInput) {
  std::optional<FileFacts> facts = deserialize(packed);
  if (!facts)
    return std::nullopt;
  for (Kernel &kernel : facts->kernels) {
    keepAccesses(kernel);
    kernel.narrowings.shrink_to_fit();
    kernel.columns.shrink_to_fit();
    kernel.localIndices.shrink_to_fit();
    kernel.work = std::vector<Work>();
    kernel.fetches = std::vector<Access>();
    kernel.loops = std::vector<Loop>();
    kernel.axisLetters = std::vector<Excerpt>();
    kernel.promotions = std::vector<Promotion>();
    kernel.outline.reset();
    std::set<std::string> files;
    for (Operation &access : std::exchange(kernel.operations, {}))
      if (files.insert(pointOf(access).location.file).second)
        kernel.operations.push_back(std::move(access));
    forEachExpr(kernel, [](Expr &value) { value = Expr(); });
  }
  return Unit{std::move(*facts), isInput, packed};
}

KernelStore::KernelStore(const std::vector<Unit> &units, unsigned threads) : recent_(threads + 1) {
  for (const Unit &unit : units)
    entries_.try_emplace(&unit.facts, unit.packed);
}

std::shared_ptr<const Kernel> KernelStore::wholeOf(const FileFacts &file, const Kernel &kernel) {
  const std::scoped_lock lock(mutex_);
  Entry &entry = entries_.at(&file);
  std::shared_ptr<const std::vector<Kernel>> kernels = entry.kernels.lock();
  if (entry.packed.empty())
    return {kernels, &kernel};
  if (!kernels) {
    recent_.pop_front();
    kernels =
        std::make_shared<const std::vector<Kernel>>(deserialize(entry.packed).value().kernels);
    entry.kernels = recent_.emplace_back(kernels);
  }
  return {kernels, &(*kernels)[&kernel - file.kernels.data()]};
}

} // namespace cudalaunch
