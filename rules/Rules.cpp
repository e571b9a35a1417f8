#include "rules/Rules.h"

#include "lint/support/EmbeddedFile.h"
#include "rules/support/Deduplication.h"
#include "rules/support/Triage.h"

namespace cudalaunch {

std::span<const EmbeddedFile> rulePages();

namespace {

constexpr Rule aboutSpeed(std::string_view name, std::string_view summary, LaunchCheck *check,
                          std::string_view supersedes = {}) {
  return {name, summary, check, nullptr, supersedes, true};
}

/// In order of precedence: of two findings with one cause, the earlier rule's is kept.
constexpr std::array kRules{
    Rule{"dim3-comma", "a dim3 made by the comma operator", checkDim3Comma},
    Rule{"swapped-launch-arguments", "<<<block, grid>>>", checkSwappedLaunchArguments},
    Rule{"invalid-launch", "a launch that the GPU refuses", checkInvalidLaunch},
    Rule{"frozen-launch-config", "a size fixed by a static local or by __CUDA_ARCH__",
         checkFrozenLaunchConfig},
    Rule{"dimension-mismatch", "an axis that only the kernel or only the launch has",
         checkDimensionMismatch},
    Rule{"grid-too-small", "elements that get no thread", checkGridTooSmall},
    Rule{"grid-too-large", "blocks that have nothing to do", checkGridTooLarge},
    Rule{"shared-memory-overrun", "an access past the shared memory of a block",
         checkSharedMemoryOverrun, nullptr, "block-size-assumption"},
    Rule{"block-size-assumption", "a reduction or shuffle that this block breaks",
         checkBlockSizeAssumption},
    Rule{"host-pointer-argument", "pageable host memory handed to a kernel",
         checkHostPointerArgument},
    Rule{"allocation-too-small", "an allocation smaller than what its kernel reaches",
         checkAllocationTooSmall},
    Rule{"missing-bounds-check", "a thread that runs past the end of the data",
         checkMissingBoundsCheck},
    Rule{"index-overflow", "a 32-bit index for more elements than it can count",
         checkIndexOverflow},
    Rule{"misaligned-access", "an address that is no multiple of its access's alignment",
         checkMisalignedAccess},
    Rule{"divergent-barrier", "a barrier that only some threads of a block get to",
         checkDivergentBarrier},
    Rule{"shared-memory-race", "two threads at one shared address, with no barrier between",
         checkSharedMemoryRace},
    Rule{"global-memory-race", "two threads at one global address, in no order",
         checkGlobalMemoryRace},
    Rule{"warp-sync-assumption", "lanes that are taken to run in step", checkWarpSyncAssumption},
    Rule{"uninitialized-shared-memory", "a result made from shared memory that no thread stored",
         checkUninitializedSharedMemory},
    aboutSpeed("small-block", "a block too small to fill a warp or the GPU", checkSmallBlock),
    aboutSpeed("partial-warp", "a block that is no multiple of 32 threads", checkPartialWarp),
    aboutSpeed("narrow-block", "a 2D or 3D block with fewer than 32 threads along x",
               checkNarrowBlock, "small-block"),
    aboutSpeed("small-grid", "heavy work on too few warps to fill the GPU", checkSmallGrid,
               "small-block"),
    aboutSpeed("low-occupancy", "a block of which an SM holds too few warps", checkLowOccupancy,
               "small-block"),
    aboutSpeed("register-spill", "a thread's own values kept in local memory", checkRegisterSpill),
    aboutSpeed("column-major-access", "adjacent lanes touch adjacent rows", checkColumnMajorAccess,
               "strided-access"),
    aboutSpeed("strided-access", "a global access that uses little of what it moves",
               checkStridedAccess),
    aboutSpeed("scattered-access", "lanes that their data takes far apart in a loop",
               checkScatteredAccess),
    aboutSpeed("bank-conflict", "lanes that queue for one bank of shared memory",
               checkBankConflict),
    aboutSpeed("serial-loop", "a long loop that too few threads run", checkSerialLoop),
    aboutSpeed("global-accumulator", "a sum kept in global memory", checkGlobalAccumulator),
    aboutSpeed("atomic-contention", "atomics that queue for a few addresses",
               checkAtomicContention),
    aboutSpeed("double-precision-math", "a literal that makes floats compute as doubles",
               checkDoublePrecisionMath),
    Rule{"unsynchronized-timing", "a host clock that does not wait for the GPU", nullptr,
         checkUnsynchronizedTiming},
    Rule{"transfer-in-loop", "a blocking call beside each small launch of a loop", nullptr,
         checkTransferInLoop},
    Rule{"default-stream-launch", "a launch that forgets its function's stream", nullptr,
         checkDefaultStreamLaunch},
    Rule{"missing-device-guard", "a PyTorch operator that ignores its tensors' device", nullptr,
         checkMissingDeviceGuard},
    Rule{"unchecked-launch", "a launch whose error nothing reads", nullptr, checkUncheckedLaunch},
};

} // namespace

std::span<const Rule> allRules() { return kRules; }

const Rule *findRule(std::string_view name) {
  const auto *rule = std::ranges::find(kRules, name, &Rule::name);
  return rule == kRules.end() ? nullptr : rule;
}

std::string_view pageOf(const Rule &rule) {
  const auto pages = rulePages();
  const auto page = std::ranges::find(pages, std::string(rule.name) + ".md", &EmbeddedFile::name);
  return page == pages.end() ? rule.summary : page->text;
}

std::vector<Finding> check(const LaunchContext &launch, Selection isSelected) {
  Findings findings(launch);
  for (const Rule &rule : kRules) {
    findings.setRule(rule.name);
    if (rule.check && isSelected(rule.name, ""))
      rule.check(launch, findings);
  }
  std::erase_if(findings.entries(), [&](const PendingFinding &one) {
    return !isSelected(one.finding.rule, one.finding.location.file);
  });
  for (PendingFinding &pending : findings.entries())
    triage(launch, pending);
  return deduplicate(launch, std::move(findings.entries()));
}

std::vector<Finding> check(const HostProgram &program, Selection isSelected) {
  std::vector<Finding> findings;
  for (const Rule &rule : kRules) {
    const size_t before = findings.size();
    for (const HostProgram::Function *function : program.launchers())
      if (rule.checkHost && isSelected(rule.name, ""))
        rule.checkHost(program, *function, findings);
    for (Finding &finding : llvm::drop_begin(findings, before)) {
      finding.rule = rule.name;
      finding.severity = severityOf(finding);
      if (const auto launches = program.launchesAt(finding.location); !launches.empty())
        finding.kernel = launches.front()->kernel;
    }
  }
  std::erase_if(findings,
                [&](const Finding &one) { return !isSelected(one.rule, one.location.file); });
  return findings;
}

} // namespace cudalaunch
