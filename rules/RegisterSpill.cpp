#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// Less than this for each thread stays in L1, and costs little.
constexpr int64_t kCostlyBytes = 64;

/// Whether the compiler knows how often the loop runs, so that it can unroll it.
bool unrolls(const Loop &loop) {
  return llvm::any_of(conjunctsOf(loop.continues), [&](const Expr &test) {
    return !test.uses(kUsesGeometry | kUsesSize | kUsesData | kUsesLoad);
  });
}

bool isDynamic(const Event &index, const Kernel &kernel) {
  // Data may be a counter that the walker could not solve and the compiler can.
  return index.value.uses(kUsesGeometry | kUsesParam | kUsesLoad) ||
         llvm::any_of(kernel.loops, [&](const Loop &loop) {
           return loop.continues.uses(kUsesGeometry | kUsesParam | kUsesLoad) && !unrolls(loop) &&
                  contains(index.value, Expr::leaf(Op::Counter, Type::I64, loop.id));
         });
}

} // namespace

void checkRegisterSpill(const Subject &launch, Findings &findings) {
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
    Claim &claim = findings.at(
        isCostly ? Severity::Warning : Severity::Note, kernel->location,
        llvm::formatv("the array '{0}' ({1} bytes a thread) is indexed by a run-time value, so it "
                      "lives in local memory; index it by constants, or move it to shared memory",
                      index.name, bytes));
    claim.finding.subject = index.name;
    claim.finding.related.push_back({index.location, "this index is not known when compiling"});
  }
}

} // namespace cudalaunch
