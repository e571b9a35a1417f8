#include "lint/model/cost/Cost.h"

#include "lint/gpu/Occupancy.h"

#include <cmath>

namespace cudalaunch {
namespace {

double residentOf(const Workload &load, const BlockNeeds &needs, const Gpu &gpu) {
  return static_cast<double>(
      occupancyOf(gpu.architecture, load.threads, needs.registers, needs.sharedBytes).blocks);
}

} // namespace

double queueMicrosecondsOf(const Workload &load, const BlockNeeds &needs, const Gpu &gpu) {
  const Constants &k = gpu.constants;
  const double resident = residentOf(load, needs, gpu);
  // Only the sectors that the resident blocks aim at work side by side, and less than in
  // proportion.
  const double busySectors = std::min(
      load.atomicSectors,
      std::max(load.atomicSectorsPerBlock * kMaxBlockThreads / static_cast<double>(load.threads),
               load.atomicSectors * resident * gpu.sms / std::min(load.atomicPeriod, load.blocks)));
  const double atomicCycles = k.atomicCycles * load.queuedAtomics * load.atomicSectors /
                              std::pow(std::max(busySectors, 1.0), k.atomicSpread);
  return atomicCycles / gpu.clockMhz;
}

Cost costOf(const Workload &load, const BlockNeeds &needs, const Gpu &gpu) {
  const Constants &k = gpu.constants;
  const double resident = residentOf(load, needs, gpu);
  if (resident == 0)
    return {HUGE_VAL, "resources"};
  const double cycleNs = 1000 / gpu.clockMhz;
  const auto warps = static_cast<double>(ceilDiv(load.threads, kWarpSize));
  // The SM that gets the most blocks ends the launch.
  const double blocksPerSm = std::ceil(load.blocks / gpu.sms);
  const double warpsPerSm = blocksPerSm * warps;

  // A warp waits out its own passes through L1 twice over, which shows when few others run.
  constexpr double kPrologue = 10, kOwnPassCycles = 2;
  const double lanes = gpu.schedulers * kWarpSize;
  const double instructions = kPrologue + load.floats + load.doubles + load.others + load.requests +
                              k.indexWeight * load.indices;
  const double issueCycles = std::max(
      {instructions, load.floats * lanes / gpu.floatLanes, load.doubles * lanes / gpu.doubleLanes});

  // Data that fits in L2 is taken to be there from an earlier launch.
  const double missed =
      load.isCold ? 1 : std::clamp(2 * load.footprintBytes / (gpu.l2Kib * 1024) - 1, 0.0, 1.0);
  const double latencyNs = k.latencyNs * (missed + (1 - missed) * k.cachedLatencyShare);
  const double roundTrips =
      load.serialRoundTrips + (load.overlappedRoundTrips > 0
                                   ? std::max(load.overlappedRoundTrips / k.loadsInFlight, 1.0)
                                   : 0);
  // In a loop the warps drift apart, so what a later trip waits for does not follow the block's
  // size.
  constexpr double kUsualWarps = 8;
  const double drains =
      std::log2(1 + load.firstLines) + std::max(load.serialRoundTrips - 1, 0.0) *
                                           std::log2(1 + load.firstLines / warps * kUsualWarps);
  // After a barrier, all the warps of a block meet their conflicts at once. For a block that has
  // its SM to itself, the term for L1 says so already.
  const double othersConflicts =
      std::min(resident, blocksPerSm) > 1 ? (warps - 1) * load.conflictPasses : 0;
  const double lifeNs =
      k.blockLifeNs + k.warpDrainNs * warps + roundTrips * latencyNs +
      k.lineDrainNs * drains * missed +
      (k.dependentCycles * instructions + kOwnPassCycles * load.passes + othersConflicts) * cycleNs;
  const double l2Cycles =
      k.loadLineCycles * load.loadLines + k.loadSectorCycles * load.loadSectors +
      k.storeLineCycles * load.storeLines + k.partialSectorCycles * load.partialSectors;

  const double dramBytes = load.dramBytes + k.partialLineBytes * load.partlyUpdatedLines;

  using Term = std::pair<double, const char *>;
  // Within an SM, the faster of these two hides wholly behind the slower.
  const Term passes{warpsPerSm * load.passes * k.l1Cycles * cycleNs,
                    "passes through L1 and shared memory"},
      issue{std::ceil(warpsPerSm / gpu.schedulers) * issueCycles * cycleNs, kInstructionIssue};
  const std::array<Term, 5> terms{{
      {missed * dramBytes / (gpu.bandwidthGbs * k.dramEfficiency), "DRAM bandwidth"},
      {blocksPerSm * l2Cycles * cycleNs, "requests to L2"},
      passes.first > issue.first ? passes : issue,
      {std::max(blocksPerSm / resident, 1.0) * lifeNs, "latency, with too few warps to hide it"},
      {1000 * queueMicrosecondsOf(load, needs, gpu), "atomics that queue for one address"},
  }};
  const auto [longest, bottleneck] = *std::ranges::max_element(terms, {}, &Term::first);
  double sum = 0;
  for (const auto &[nanoseconds, name] : terms)
    sum += std::pow(nanoseconds / longest, k.sharpness);
  const double runningNs = longest * std::pow(sum, 1 / k.sharpness);
  const double startingNs = (load.blocks + load.idleBlocks) * k.blockStartNs;
  return {k.launchUs + std::max(runningNs, startingNs) / 1000,
          startingNs > runningNs ? kStartingBlocks : bottleneck};
}

double rankOf(const Shape &block, double microseconds) {
  const auto octavesFrom = [](int64_t value, double usual) {
    return std::abs(std::log2(static_cast<double>(value) / usual));
  };
  return microseconds *
         (1 + 0.012 * octavesFrom(block.threads(), 256) + 0.002 * octavesFrom(block.x, 64));
}

} // namespace cudalaunch
