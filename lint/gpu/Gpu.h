// A card: its limits, its size and speed, and the cost model's constants for it.
#pragma once

#include "lint/gpu/Architecture.h"

#include <llvm/Support/Error.h>

namespace cudalaunch {

/// docs/cost-model.md says what each means. They are in units that carry over between cards.
struct Constants {
  double blockStartNs = 0, launchUs = 0, dramEfficiency = 0;
  double latencyNs = 0, cachedLatencyShare = 0, blockLifeNs = 0, warpDrainNs = 0, lineDrainNs = 0;
  double loadsInFlight = 0, dependentCycles = 0;
  double indexWeight = 0, l1Cycles = 0;
  double loadLineCycles = 0, loadSectorCycles = 0, storeLineCycles = 0, partialSectorCycles = 0;
  double barrierInstructions = 0;
  double partialLineBytes = 0, atomicCycles = 0, atomicSpread = 0;
  double sharpness = 0;
};

struct NamedConstant {
  const char *name;
  double Constants::*member;
};
/// Under the names that a profile gives them.
std::span<const NamedConstant> allConstants();

struct Gpu {
  std::string name;
  Architecture architecture;
  int sms = 0, schedulers = 0;
  double clockMhz = 0, bandwidthGbs = 0, l2Kib = 0;
  /// Results an SM delivers each cycle.
  double floatLanes = 0, doubleLanes = 0;
  Constants constants;
  /// Whether the constants were measured on this card.
  bool isCalibrated = false;
  /// Whether the user or a compile command chose it.
  bool isNamed = true;
};

/// What is advised for when nothing names a GPU.
const Gpu &defaultGpu();

/// A card's name, `sm_XX`, or the path of a profile that ends in `.json`.
llvm::Expected<Gpu> findGpu(llvm::StringRef name);

} // namespace cudalaunch
