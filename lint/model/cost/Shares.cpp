#include "lint/model/cost/Shares.h"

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
  constexpr double kInstructionsPerCycle = 4;
  for (const Access &access : execution.kernel().accesses()) {
    const double cycles = cyclesOf(execution, access);
    byLine_[access.location.line] += cycles;
    byArray_[rootOf(access.address)] += cycles;
    if (!access.context.loops.empty() || access.kind == AccessKind::Atomic)
      rest_ += cycles;
  }
  for (const Work &work : execution.kernel().work)
    if (!work.context.loops.empty() && !work.context.condition.is(0))
      rest_ +=
          execution.repeatsOf(work.context) * (work.floats + work.doubles) / kInstructionsPerCycle;
}

} // namespace cudalaunch
