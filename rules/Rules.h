// The registry. To add a rule: its file here, a line in Rules.cpp, docs/rules/<name>.md and
// test/rules/<name>.cu.
#pragma once

#include "rules/support/Findings.h"
#include "rules/support/HostProgram.h"

namespace cudalaunch {

using LaunchCheck = void(const LaunchContext &, Findings &);
/// Leaves the rule's name, the kernel's and the severity to the registry.
using HostCheck = void(const HostProgram &, const HostProgram::Function &, std::vector<Finding> &);

struct Rule {
  std::string_view name;
  std::string_view summary;
  /// One of the two.
  LaunchCheck *check = nullptr;
  HostCheck *checkHost = nullptr;
  /// The rule whose finding of the same cause and severity says less, unless that one is certain.
  std::string_view supersedes = {};
  /// Whether it looks at a launch, and finds no bugs.
  bool isAboutSpeedOfLaunch = false;
};

std::span<const Rule> allRules();
const Rule *findRule(std::string_view name);
/// The rule's page from docs/rules.
std::string_view pageOf(const Rule &rule);

/// Whether a rule is selected for a file. An empty path asks whether it is for any.
using Selection = llvm::function_ref<bool(std::string_view rule, const std::string &file)>;

/// Runs the selected rules, triages their findings, and keeps one for each cause.
std::vector<Finding> check(const LaunchContext &launch, Selection isSelected);
std::vector<Finding> check(const HostProgram &program, Selection isSelected);

LaunchCheck checkDim3Comma, checkSwappedLaunchArguments, checkInvalidLaunch,
    checkFrozenLaunchConfig, checkDimensionMismatch, checkGridTooSmall, checkGridTooLarge,
    checkBlockSizeAssumption, checkSharedMemoryOverrun, checkMissingBoundsCheck, checkIndexOverflow,
    checkSmallBlock, checkPartialWarp, checkNarrowBlock, checkSmallGrid, checkLowOccupancy,
    checkRegisterSpill, checkColumnMajorAccess, checkStridedAccess, checkScatteredAccess,
    checkBankConflict, checkHostPointerArgument, checkAllocationTooSmall, checkMisalignedAccess,
    checkDivergentBarrier, checkSharedMemoryRace, checkGlobalMemoryRace, checkWarpSyncAssumption,
    checkUninitializedSharedMemory, checkSerialLoop, checkGlobalAccumulator, checkAtomicContention,
    checkDoublePrecisionMath;
HostCheck checkUnsynchronizedTiming, checkTransferInLoop, checkDefaultStreamLaunch,
    checkUncheckedLaunch, checkMissingDeviceGuard;

} // namespace cudalaunch
