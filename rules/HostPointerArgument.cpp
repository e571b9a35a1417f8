#include "rules/Rules.h"

namespace cudalaunch {

void checkHostPointerArgument(const LaunchContext &launch, Findings &findings) {
  for (const Instance &variant : launch.bounds().variants())
    for (const auto &[slot, remark] : variant.launch.hostPointers) {
      const auto accesses = variant.kernel.accesses();
      const auto found = llvm::find_if(accesses, [&](const Access &access) {
        return rootOf(access.address).op() == Op::Param && rootOf(access.address).value() == slot;
      });
      if (found == accesses.end())
        continue;
      const Access &access = *found;
      // Some systems let a GPU reach pageable memory, and a program for them asks the device.
      const bool isReached =
          !variant.launch.asksDevice && !variant.launch.isDispatchedByLibrary &&
          !mayExitBefore(variant.kernel, access) &&
          llvm::all_of(conjunctsOf(access.context.condition),
                       [](const Expr &term) { return term.uses(kUsesGeometry | kUsesCounter); });
      PendingFinding &pending = findings.atLaunch(
          {Impact::Fatal, likelyIf(isReached)}, PendingFinding::Cause::Own, variant.launch,
          llvm::formatv("'{0}' points to pageable host memory, which most GPUs cannot reach, and "
                        "the kernel {1} it; "
                        "pass memory from cudaMalloc or cudaMallocManaged",
                        rootOf(access.address).name(),
                        access.kind == AccessKind::Load ? "reads" : "writes"));
      pending.finding.related.push_back(remark);
      pending.point(access, "the kernel dereferences it here");
    }
}

} // namespace cudalaunch
