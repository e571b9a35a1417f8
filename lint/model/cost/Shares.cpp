#include "lint/model/cost/Shares.h"

#include <set>

namespace cudalaunch {
namespace {

/// A sector or a wavefront takes an SM about a cycle, and an atomic update of a sector seven.
double cyclesOf(Execution &execution, const Access &access) {
  constexpr double kAtomicCycles = 7, kCoalesced = 4;
  const bool isGlobalAtomic = access.kind == AccessKind::Atomic && access.space == Space::Global;
  const std::optional<Traffic> &traffic = execution.trafficOf(access);
  double cycles = isGlobalAtomic ? kWarpSize : kCoalesced;
  if (traffic && access.space == Space::Shared)
    cycles = traffic->share * traffic->wavefronts;
  else if (traffic)
    cycles = traffic->share * traffic->movedBytes / kSectorBytes *
             (isGlobalAtomic ? traffic->lanes / traffic->addresses : 1);
  return access.space == Space::Local
             ? 0
             : execution.repeatsOf(access.context) * cycles * (isGlobalAtomic ? kAtomicCycles : 1);
}

} // namespace

Shares::Shares(Execution &execution) {
  // The compiler folds most index arithmetic away.
  constexpr double kInstructionsPerCycle = 4, kIndexWeight = 0.4;
  for (const Access &access : execution.kernel().accesses()) {
    const double cycles = cyclesOf(execution, access);
    byLine_[{access.location.file, access.location.line}] += cycles;
    if (!access.context.loops.empty() || access.kind == AccessKind::Atomic)
      rest_ += cycles;
  }
  for (const Work &work : execution.kernel().work)
    if (!work.context.loops.empty() && !work.context.condition.is(0))
      rest_ += execution.repeatsOf(work.context) *
               (work.floats + work.doubles + work.others + kIndexWeight * work.indices) /
               kInstructionsPerCycle;
}

double Shares::ofLines(llvm::ArrayRef<const Access *> accesses) const {
  std::set<Line> lines;
  double cycles = 0;
  for (const Access *access : accesses)
    if (const Line line{access->location.file, access->location.line}; lines.insert(line).second)
      cycles += byLine_.at(line);
  return cycles / rest_;
}

} // namespace cudalaunch
