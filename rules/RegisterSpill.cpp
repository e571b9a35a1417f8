#include "lint/facts/Substitution.h"
#include "lint/model/launch/Guards.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// Less than this for each thread stays in L1, and costs little.
constexpr int64_t kCostlyBytes = 64;

/// From this size on, what a full SM stores goes on to DRAM (`h200/scattered.csv`).
constexpr int64_t kEvictedBytes = 128;

/// What each of 128 threads can have of a block's 48 KiB of shared memory.
constexpr int64_t kSharedShare = 384;

/// What a thread's 255 registers hold.
constexpr int64_t kRegisterBytes = 1020;

/// The compiler unrolls no loop that is longer than this.
constexpr int64_t kMaxUnrolled = 256;

bool staysRolled(const Loop &loop) {
  const Expr late = replace(loop.continues, Expr::leaf(Op::Counter, Type::I64, loop.id),
                            Expr::constant(kMaxUnrolled));
  const bool isBounded = llvm::any_of(conjunctsOf(late), [](const Expr &term) {
    const std::optional<int64_t> most =
        term.op() == Op::Lt ? UpperBounds({}).of(term[1]) : std::nullopt;
    return most && term[0].known() >= most;
  });
  // Any other unknown may be a constant that the walker lost track of.
  return late.is(1) || (late.uses(kUsesGeometry | kUsesParam | kUsesLoad) && !isBounded);
}

/// The thread or an iteration may cancel out of an index, as in `(t + k) % 16` where t steps by 16.
bool staysTheSame(const Expr &index, const Point &other, const LaunchContext &launch) {
  if (index.uses(kUsesParam | kUsesLoad | kUsesData | kUsesUnknown))
    return false;
  Execution &execution = launch.traffic().execution(launch.traffic().shape());
  const int64_t first = execution.valuesAt(index, {}).values.front();
  return llvm::count(execution.valuesAt(index, other).values, first) == kWarpSize;
}

bool isDynamic(const LocalIndex &local, const LaunchContext &launch) {
  constexpr int64_t kOdd = 7919;
  const Expr &index = local.index;
  // Far from the first warp, so that a quotient of the thread's index changes too.
  if (index.uses(kUsesParam | kUsesLoad | kUsesBlockDim | kUsesGridDim) ||
      (index.uses(kUsesGeometry) &&
       !staysTheSame(index, {.block = {kOdd, kOdd, kOdd}, .shift = {kWarpSize * 31, 1, 1}},
                     launch)))
    return true;
  return llvm::any_of(launch.configuration.kernel->loops, [&](const Loop &loop) {
    return llvm::is_contained(local.context.loops, loop.id) && staysRolled(loop) &&
           ((contains(index, Expr::leaf(Op::Counter, Type::I64, loop.id)) &&
             !staysTheSame(index, Point().advanced(loop.id, kOdd), launch)) ||
            (index.uses(kUsesData) && loop.id == local.context.loops.back()));
  });
}

/// Whether only to fill the array, in every thread, takes as long as the rest of the launch.
bool isCostlyToFill(const LocalIndex &local, const LaunchContext &launch) {
  if (local.bytes < kEvictedBytes || !launch.cost().concrete() ||
      launch.cost().workload().guessesTrips)
    return false;
  const Workload &load = launch.cost().workload();
  const double microseconds = load.blocks * static_cast<double>(load.threads * local.bytes) /
                              launch.gpu().bandwidthGbs / 1000;
  return microseconds >= launch.cost().now().microseconds &&
         launch.configuration.recordedMicroseconds.value_or(HUGE_VAL) >= microseconds / 2;
}

bool isCostly(const LocalIndex &local, const LaunchContext &launch) {
  const Kernel &kernel = *launch.configuration.kernel;
  // An array that no SM could hold for a whole block has nowhere else to go.
  const bool fits = !launch.block || local.bytes * launch.block->threads() <= kRegistersPerSm * 4;
  // A template's largest instances are there for the few inputs that need them.
  const bool isUsual = local.bytes <= kRegisterBytes || !llvm::is_contained(kernel.name, '<');
  // Beside an atomic or a gather in a loop as deep, a hit in L1 does not show.
  const bool isHidden = llvm::any_of(kernel.accesses(), [&](const Access &one) {
    return one.context.loops.size() >= std::max<size_t>(local.context.loops.size(), 2) &&
           (one.kind == AccessKind::Atomic ||
            (one.space == Space::Global && one.address.uses(kUsesData)));
  });
  // A list that its data fills, as of a polygon's corners, is short and has no better place.
  const bool isInLoop =
      !local.context.loops.empty() && (launch.resources || isDynamic(local, launch));
  return local.bytes >= kCostlyBytes && fits && isUsual && !isHidden &&
         (isInLoop || isCostlyToFill(local, launch));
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
  std::vector<const LocalIndex *> locals;
  for (const LocalIndex &local : kernel->localIndices)
    if (local.bytes > 16 && (local.followsData || isDynamic(local, launch) ||
                             (compiled && local.index.uses(kUsesData))))
      locals.push_back(&local);
  if (locals.empty())
    return;
  const LocalIndex &worst = **std::ranges::max_element(locals, {}, [&](const LocalIndex *one) {
    return std::pair(isCostly(*one, launch), one->bytes);
  });
  PendingFinding &pending = findings.at(
      {slowIf(isCostly(worst, launch)), likelyIf(kernel->assumption.empty())}, kernel->location,
      llvm::formatv("the array '{0}' ({1} bytes a thread) {2}{3}", worst.array, worst.bytes,
                    causeOf(worst.bytes),
                    worst.followsData && isCostlyToFill(worst, launch)
                        ? "; a table of constants can be static"
                        : ""));
  pending.finding.dedupKey = worst.array;
  pending.finding.related.push_back(
      {worst.location, worst.bytes > kRegisterBytes ? "it is indexed here"
                                                    : "this index is not known when compiling"});
  std::set<std::string> named{worst.array};
  for (const LocalIndex *other : locals)
    if (named.insert(other->array).second)
      pending.finding.related.push_back(
          {other->location, "'" + other->array + "' lives there too"});
}

} // namespace cudalaunch
