#include "lint/facts/Substitution.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// Less than this for each thread stays in L1, and costs little.
constexpr int64_t kCostlyBytes = 64;

/// What each of 128 threads can have of a block's 48 KiB of shared memory.
constexpr int64_t kSharedShare = 384;

/// The compiler unrolls no loop that is longer than this.
constexpr int64_t kMaxUnrolled = 256;

bool staysRolled(const Loop &loop) {
  const Expr late = replace(loop.continues, Expr::leaf(Op::Counter, Type::I64, loop.id),
                            Expr::constant(kMaxUnrolled));
  // Any other unknown may be a constant that the walker lost track of.
  return late.is(1) || late.uses(kUsesGeometry | kUsesParam | kUsesLoad);
}

bool isDynamic(const Event &index, const Kernel &kernel) {
  return index.value.uses(kUsesGeometry | kUsesParam | kUsesLoad) ||
         llvm::any_of(kernel.loops, [&](const Loop &loop) {
           return llvm::is_contained(index.context.loops, loop.id) && staysRolled(loop) &&
                  (contains(index.value, Expr::leaf(Op::Counter, Type::I64, loop.id)) ||
                   (index.value.uses(kUsesData) && loop.id == index.context.loops.back()));
         });
}

} // namespace

void checkRegisterSpill(const LaunchContext &launch, Findings &findings) {
  // As written: the compiler does not see the launch's arguments.
  const Kernel *kernel = launch.configuration.kernel;
  const std::optional<Resources> &compiled = launch.resources;
  if (compiled && compiled->spillBytes > 0) {
    findings.at(compiled->spillBytes >= kCostlyBytes ? Severity::Warning : Severity::Note,
                kernel->location,
                llvm::formatv("'{0}' spills {1} bytes a thread to local memory at {2} registers; "
                              "keep fewer values alive, or raise the register limit",
                              kernel->name, compiled->spillBytes, compiled->registers));
    return;
  }
  if (!kernel || (compiled && compiled->stackBytes == 0))
    return;
  for (const Event &index : kernel->events) {
    const int64_t bytes = index.detail.known().value_or(0);
    if (index.kind != Event::Kind::LocalIndex || bytes <= 16 ||
        !(isDynamic(index, *kernel) || (compiled && index.value.uses(kUsesData))))
      continue;
    const bool isCostly =
        bytes >= kCostlyBytes && !index.context.loops.empty() && kernel->assumption.empty();
    PendingFinding &pending = findings.at(
        isCostly ? Severity::Warning : Severity::Note, kernel->location,
        llvm::formatv("the array '{0}' ({1} bytes a thread) is indexed by a run-time value, so it "
                      "lives in local memory; index it by constants, or {2}",
                      index.name, bytes,
                      bytes <= kSharedShare ? "move it to shared memory" : "make it smaller"));
    pending.finding.dedupKey = index.name;
    pending.finding.related.push_back({index.location, "this index is not known when compiling"});
  }
}

} // namespace cudalaunch
