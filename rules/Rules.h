// The registry. To add a rule: its file here, a line in Rules.cpp, docs/rules/<name>.md and
// test/rules/<name>.cu.
#pragma once

#include "rules/support/Findings.h"
#include "rules/support/HostProgram.h"

namespace cudalaunch {

using LaunchCheck = void(const LaunchContext &, Findings &);
/// Leaves the rule's name and the kernel's to the registry.
using HostCheck = void(const HostProgram &, const HostProgram::Function &, std::vector<Finding> &);

struct Rule {
  std::string_view name;
  std::string_view summary;
  /// One of the two.
  LaunchCheck *check = nullptr;
  HostCheck *checkHost = nullptr;
};

std::span<const Rule> allRules();
const Rule *findRule(std::string_view name);
/// The rule's page from docs/rules.
std::string_view pageOf(const Rule &rule);

/// Runs every rule, and keeps one finding for each cause.
std::vector<Finding> check(const LaunchContext &launch);
std::vector<Finding> check(const HostProgram &program);

LaunchCheck checkDim3Comma, checkSwappedLaunchArguments, checkInvalidLaunch,
    checkFrozenLaunchConfig, checkDimensionMismatch, checkGridTooSmall, checkGridTooLarge,
    checkBlockSizeAssumption, checkSharedMemoryOverrun, checkMissingBoundsCheck, checkIndexOverflow,
    checkSmallBlock, checkPartialWarp, checkNarrowBlock, checkSmallGrid, checkLowOccupancy,
    checkRegisterSpill, checkColumnMajorAccess, checkStridedAccess, checkBankConflict;
HostCheck checkUnsynchronizedTiming, checkTransferInLoop, checkDefaultStreamLaunch,
    checkUncheckedLaunch;

} // namespace cudalaunch
