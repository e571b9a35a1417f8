// What a launch asks of the GPU, counted from one of its blocks. It holds nothing of any card.
#pragma once

#include "lint/model/warp/Execution.h"

#include <cmath>

namespace cudalaunch {

struct Workload {
  /// Those that work, and those whose threads all fail the guard.
  double blocks = 0, idleBlocks = 0;
  int64_t threads = 0;

  // For each warp.
  double floats = 0, doubles = 0, indices = 0, others = 0, requests = 0;
  double barriers = 0, shuffles = 0;
  /// Passes through the L1 cache and shared memory, which are one unit.
  double passes = 0;
  /// Requests whose tags L1 looks up.
  double globalRequests = 0;
  /// Those passes that conflicts in shared memory add.
  double conflictPasses = 0;
  /// Trips to memory, one after the other: those that must wait, and those that unrolling overlaps.
  double serialRoundTrips = 0, overlappedRoundTrips = 0;

  // For each block. A load that L1 can serve does not count, and every store does.
  double loadLines = 0, loadSectors = 0, storeLines = 0, partialSectors = 0;
  /// Lines that the block waits for at once.
  double firstLines = 0;
  /// Over all global requests.
  double sectors = 0, lines = 0, usedBytes = 0;

  // For the launch.
  double dramBytes = 0, footprintBytes = 0;
  /// Whether its data comes from DRAM, though it may fit in L2.
  bool isCold = false;
  /// Lines that a block reads and then writes, and shares with another block.
  double partlyUpdatedLines = 0;
  /// Of the array whose sectors get the most atomics: how many each gets, one after the other, how
  /// many sectors those are in all and for one block, and the access.
  double queuedAtomics = 0, atomicSectors = 1, atomicSectorsPerBlock = 1;
  /// How many blocks start before they come to the same sectors again.
  double atomicPeriod = HUGE_VAL;
  Location busiestAtomic = {};
  /// What had to be made up, if anything. No figure may be given then.
  std::string unknownReason = {};
  bool guessesTrips = false;
};

/// How many bytes of each global array lie between the first and the last that is touched.
using Spans = std::map<Expr, double>;
Spans spansOf(const Kernel &kernel, const Shape &block, const Shape &grid);

/// The kernel's sizes must all be known.
Workload workloadOf(const Kernel &kernel, const Shape &block, const Shape &grid,
                    const Spans &spans);

} // namespace cudalaunch
