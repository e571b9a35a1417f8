#include "lint/facts/Substitution.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// Less than this for each thread stays in L1, and costs little.
constexpr int64_t kCostlyBytes = 64;

/// What each of 128 threads can have of a block's 48 KiB of shared memory.
constexpr int64_t kSharedShare = 384;

/// What a thread's 255 registers hold.
constexpr int64_t kRegisterBytes = 1020;

/// The compiler unrolls no loop that is longer than this.
constexpr int64_t kMaxUnrolled = 256;

bool staysRolled(const Loop &loop) {
  const Expr late = replace(loop.continues, Expr::leaf(Op::Counter, Type::I64, loop.id),
                            Expr::constant(kMaxUnrolled));
  // Any other unknown may be a constant that the walker lost track of.
  return late.is(1) || late.uses(kUsesGeometry | kUsesParam | kUsesLoad);
}

bool isDynamic(const LocalIndex &local, const Kernel &kernel) {
  return local.index.uses(kUsesGeometry | kUsesParam | kUsesLoad) ||
         llvm::any_of(kernel.loops, [&](const Loop &loop) {
           return llvm::is_contained(local.context.loops, loop.id) && staysRolled(loop) &&
                  (contains(local.index, Expr::leaf(Op::Counter, Type::I64, loop.id)) ||
                   (local.index.uses(kUsesData) && loop.id == local.context.loops.back()));
         });
}

std::string causeOf(int64_t bytes) {
  if (bytes > kRegisterBytes)
    return "is too large for its registers, so it lives in local memory; make it smaller";
  return std::string("is indexed by a run-time value, so it lives in local memory; index it by "
                     "constants, or ") +
         (bytes <= kSharedShare ? "move it to shared memory" : "make it smaller");
}

} // namespace

void checkRegisterSpill(const LaunchContext &launch, Findings &findings) {
  // As written: the compiler does not see the launch's arguments.
  const Kernel *kernel = launch.configuration.kernel;
  const std::optional<Resources> &compiled = launch.resources;
  if (compiled && compiled->spillBytes > 0) {
    findings.at({slowIf(compiled->spillBytes >= kCostlyBytes), Confidence::Certain},
                kernel->location,
                llvm::formatv("'{0}' spills {1} bytes a thread to local memory at {2} registers; "
                              "keep fewer values alive, or raise the register limit",
                              kernel->name, compiled->spillBytes, compiled->registers));
    return;
  }
  if (!kernel || (compiled && compiled->stackBytes == 0))
    return;
  for (const LocalIndex &local : kernel->localIndices) {
    const int64_t bytes = local.bytes;
    if (bytes <= 16 || !(isDynamic(local, *kernel) || (compiled && local.index.uses(kUsesData))))
      continue;
    // A template's largest instances are there for the few inputs that need them.
    // And an array that no SM could hold for a whole block has nowhere else to go.
    const bool fits = !launch.block || bytes * launch.block->threads() <= kRegistersPerSm * 4;
    const bool isCostly = bytes >= kCostlyBytes && fits && !local.context.loops.empty() &&
                          (bytes <= kRegisterBytes || !llvm::is_contained(kernel->name, '<'));
    PendingFinding &pending =
        findings.at({slowIf(isCostly), likelyIf(kernel->assumption.empty())}, kernel->location,
                    llvm::formatv("the array '{0}' ({1} bytes a thread) {2}", local.array, bytes,
                                  causeOf(bytes)));
    pending.finding.dedupKey = local.array;
    pending.finding.related.push_back(
        {local.location,
         bytes > kRegisterBytes ? "it is indexed here" : "this index is not known when compiling"});
  }
}

} // namespace cudalaunch
