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

const char *nameOf(Bottleneck bottleneck) {
  static constexpr std::array kNames{"resources",
                                     "DRAM bandwidth",
                                     "requests to L2",
                                     "passes through L1 and shared memory",
                                     "instruction issue",
                                     "latency, with too few warps to hide it",
                                     "atomics that queue for one address",
                                     "starting blocks"};
  return kNames[static_cast<size_t>(bottleneck)];
}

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
    return {HUGE_VAL, Bottleneck::Resources};
  const double cycleNs = 1000 / gpu.clockMhz;
  const auto warps = static_cast<double>(ceilDiv(load.threads, kWarpSize));
  // The SM that gets the most blocks ends the launch.
  const double blocksPerSm = std::ceil(load.blocks / gpu.sms);
  const double warpsPerSm = blocksPerSm * warps;

  // A warp waits out its own passes through L1 twice over, which shows when few others run.
  constexpr double kPrologue = 10, kOwnPassCycles = 2;
  const double lanes = gpu.schedulers * kWarpSize;
  const double instructions = kPrologue + load.floats + load.doubles + load.others + load.requests +
                              k.barrierInstructions * load.barriers + k.indexWeight * load.indices;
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
  constexpr double kUsualWarps = 8, kBusyWarps = 32;
  const double drains =
      std::log2(1 + load.firstLines) + std::max(load.serialRoundTrips - 1, 0.0) *
                                           std::log2(1 + load.firstLines / warps * kUsualWarps);
  // Lines queue only on a busy SM.
  const double busyShare = std::min(warpsPerSm / kBusyWarps, 1.0);
  // A block's warps start together, so they issue and meet their conflicts at once. For a block
  // that has its SM to itself, the other terms say so already.
  const double siblings = std::min(resident, blocksPerSm) > 1 ? warps : 1;
  const double ownCycles =
      std::max(k.dependentCycles * instructions, siblings / gpu.schedulers * issueCycles) +
      kOwnPassCycles * load.passes + (siblings - 1) * load.conflictPasses;
  const double lifeNs = k.blockLifeNs + k.warpDrainNs * warps + roundTrips * latencyNs +
                        k.lineDrainNs * drains * missed * busyShare + ownCycles * cycleNs;
  const double l2Cycles =
      k.loadLineCycles * load.loadLines + k.loadSectorCycles * load.loadSectors +
      k.storeLineCycles * load.storeLines + k.partialSectorCycles * load.partialSectors;

  const double dramBytes = load.dramBytes + k.partialLineBytes * load.partlyUpdatedLines;

  // L1 looks up the tags of one request while it passes the data of another, but not without
  // stalls.
  const double l1Passes =
      std::cbrt(std::pow(load.passes + load.shuffles, 3) + std::pow(load.globalRequests, 3));

  using Term = std::pair<double, Bottleneck>;
  // Within an SM, the faster of these two hides wholly behind the slower.
  const Term passes{warpsPerSm * l1Passes * k.l1Cycles * cycleNs, Bottleneck::L1},
      issue{std::ceil(warpsPerSm / gpu.schedulers) * issueCycles * cycleNs, Bottleneck::Issue};
  const std::array<Term, 5> terms{{
      {missed * dramBytes / (gpu.bandwidthGbs * k.dramEfficiency), Bottleneck::Dram},
      {blocksPerSm * l2Cycles * cycleNs, Bottleneck::L2},
      passes.first > issue.first ? passes : issue,
      {std::max(blocksPerSm / resident, 1.0) * lifeNs, Bottleneck::Latency},
      {1000 * queueMicrosecondsOf(load, needs, gpu), Bottleneck::Atomics},
  }};
  const auto [longest, bottleneck] = *std::ranges::max_element(terms, {}, &Term::first);
  double sum = 0;
  for (const auto &[nanoseconds, name] : terms)
    sum += std::pow(nanoseconds / longest, k.sharpness);
  const double runningNs = longest * std::pow(sum, 1 / k.sharpness);
  const double startingNs = (load.blocks + load.idleBlocks) * k.blockStartNs;
  return {k.launchUs + std::max(runningNs, startingNs) / 1000,
          startingNs > runningNs ? Bottleneck::Starting : bottleneck};
}

double rankOf(const Shape &block, double microseconds) {
  const auto octavesFrom = [](int64_t value, double usual) {
    return std::abs(std::log2(static_cast<double>(value) / usual));
  };
  return microseconds *
         (1 + 0.012 * octavesFrom(block.threads(), 256) + 0.002 * octavesFrom(block.x, 64));
}

} // namespace cudalaunch
