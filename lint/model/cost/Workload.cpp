#include "lint/model/cost/Workload.h"

#include "lint/model/bounds/AccessRange.h"
#include "lint/model/cost/Indexing.h"
#include "lint/model/cost/SectorSet.h"
#include "lint/model/warp/Optimizations.h"

#include <cmath>

namespace cudalaunch {
namespace {

/// A texture unit filters four texels a cycle, and a lookup in a thread's own array by its data
/// falls into a few banks.
constexpr double kFetchPasses = 8, kLocalPasses = 16;

/// Whether the access must wait for another load.
bool followsLoad(const Access &access) {
  // What the whole block loads from one place is in L1 for all but its first warp.
  const auto isLoaded = [](const Expr &node) {
    return node.op() == Op::Data || (node.op() == Op::Load && node.uses(kUsesThread));
  };
  return anyNode(access.address, kUsesLoad | kUsesData, isLoaded) ||
         anyNode(access.context.condition, kUsesLoad | kUsesData, isLoaded);
}

/// Past the edge of the data, where a stencil leaves out some of its accesses.
std::array<int64_t, 3> innerBlock(const Shape &block, const Shape &grid) {
  constexpr int64_t kHalo = 16;
  std::array<int64_t, 3> index = {};
  for (int axis = 0; axis < 3; ++axis)
    index[axis] = std::min(1 + kHalo / block[axis] / 2 * 2, (grid[axis] - 1) / 2);
  return index;
}

class Counter {
public:
  Counter(const Kernel &kernel, const Shape &block, const Shape &grid)
      : kernel_(kernel), execution_(executionOf(kernel, block, grid)), warps_(block.warps()),
        start_{.block = innerBlock(block, grid)} {
    load_.blocks = static_cast<double>(grid.x) * static_cast<double>(grid.y * grid.z);
    load_.threads = block.threads();
  }

  Workload count(const Spans &spans) {
    for (const Work &work : kernel_.work) {
      const double times =
          repeatsOf(work.context) * shareOf(work.context) * thinningOf(work.context);
      load_.barriers += times * work.barriers;
      load_.shuffles += times * work.shuffles;
      load_.floats += times * work.floats;
      load_.doubles += times * work.doubles;
      load_.indices += times * work.indices * unfoldedShareOf(work.context, kernel_);
      load_.others += times * work.others;
    }
    std::map<std::tuple<Expr, bool, std::vector<int64_t>>, std::vector<const Access *>> groups;
    for (const Access &access : kernel_.accesses())
      if (access.space != Space::Local)
        groups[{rootOf(access.address), access.kind == AccessKind::Load,
                loopsThatRepeat(access, kernel_)}]
            .push_back(&access);
    for (const Access &fetch : kernel_.fetches)
      groups[{rootOf(fetch.address), true, fetch.context.loops}].push_back(&fetch);
    for (const auto &[key, accesses] : groups)
      countGroup(accesses, std::get<2>(key));
    for (const LocalIndex &local : kernel_.localIndices)
      load_.passes += repeatsOf(local.context) * shareOf(local.context) * kLocalPasses;
    for (const auto &[loops, roundTrips] : roundTrips_) {
      const bool stores = llvm::any_of(llvm::make_first_range(groups), [&](const auto &key) {
        return !std::get<1>(key) && std::get<2>(key) == loops;
      });
      const bool isRolled = llvm::any_of(kernel_.loops, [&](const Loop &loop) {
        return loop.staysRolled && !loops.empty() && loop.id == loops.back();
      });
      (loops.empty() || stores || isRolled ? load_.serialRoundTrips : load_.overlappedRoundTrips) +=
          roundTrips;
    }
    for (const auto &[root, array] : arrays_) {
      const double span = spans.contains(root) ? spans.at(root) : HUGE_VAL;
      const double read = std::min(array.read, span), written = std::min(array.written, span);
      // What is written only in part must first be read.
      const bool fillsSectors = array.usefullyWritten >= 0.9 * written;
      load_.dramBytes += written + std::max(read, fillsSectors ? 0 : written);
      load_.partialSectors += fillsSectors ? 0 : array.mergeableSectors;
      load_.footprintBytes += std::max(read, written);
      if (const double queued = array.atomics / std::max(written / kSectorBytes, 1.0);
          queued > load_.queuedAtomics) {
        load_.queuedAtomics = queued;
        load_.atomicSectors = std::max(written / kSectorBytes, 1.0);
        load_.atomicSectorsPerBlock = array.written / kSectorBytes / load_.blocks;
        load_.atomicPeriod = array.atomicPeriod;
        load_.busiestAtomic = array.firstAtomic;
      }
    }
    return load_;
  }

private:
  struct ArrayBytes {
    double read = 0, written = 0, usefullyWritten = 0;
    /// For each block: sectors that are stored in part, unless other stores of the warp fill them.
    double mergeableSectors = 0;
    /// How many times L2 updates one of its sectors.
    double atomics = 0, atomicPeriod = 1;
    Location firstAtomic = {};
    /// Of the latest loop that loads it: where that starts, its sectors, and their growth.
    std::tuple<int64_t, double, double> lastPass = {};
  };

  double repeatsOf(const Context &context) {
    if (llvm::any_of(context.loops,
                     [&](int64_t loop) { return execution_.tripsOf(loop).isGuess; })) {
      load_.unknownReason = "the length of a loop depends on data";
      load_.guessesTrips = true;
    }
    return execution_.repeatsOf(context);
  }

  double shareOf(const Context &context) { return shareAt(context, start_); }

  /// The mean share of the warps that get there, over that of the first iteration. A reduction
  /// halves its threads in each.
  double thinningOf(const Context &context) {
    if (!thinsOut(context))
      return 1;
    constexpr int64_t kMaxSteps = 12;
    const int64_t steps = std::min(execution_.tripsOf(context.loops.back()).count, kMaxSteps);
    double sum = 0;
    for (int64_t step = 0; step < steps; ++step)
      sum += shareAt(context, start_.advanced(context.loops.back(), step));
    return sum / static_cast<double>(steps) / std::max(shareOf(context), 1.0 / kWarpSize);
  }

  double shareAt(const Context &context, Point point) {
    if (context.condition.is(1))
      return 1;
    double entering = 0;
    for (; point.warp < warps_; ++point.warp)
      entering += execution_.mayHold(context.condition, point) != 0 ? 1 : 0;
    return entering / static_cast<double>(warps_);
  }

  /// An address that depends on data is taken to be scattered.
  Request requestAt(const Access &access, const Point &point) {
    if (const std::optional<Request> request = execution_.requestAt(access, point))
      return *request;
    load_.unknownReason = "an address depends on data";
    Request scattered{.active = execution_.mayHold(access.context.condition, point)};
    for (int lane = 0; lane < kWarpSize; ++lane)
      scattered.addresses[lane] = (point.warp * kWarpSize + lane) * (kLineBytes + access.width);
    return scattered;
  }

  SectorSet withNextIteration(const std::vector<const Access *> &accesses, SectorSet touched,
                              int64_t loop) {
    for (const Access *access : accesses)
      for (Point point = start_.advanced(loop, 1); point.warp < warps_; ++point.warp)
        touched.add(requestAt(*access, point), access->bytes);
    return touched;
  }

  /// Those that each iteration adds. A loop along a row completes its own lines.
  double freshPartialLines(const std::vector<const Access *> &accesses, const SectorSet &first) {
    const std::vector<int64_t> &loops = accesses.front()->context.loops;
    return loops.empty()
               ? 0
               : std::max(withNextIteration(accesses, first, loops.back()).partialLines() -
                              first.partialLines(),
                          0.0);
  }

  /// By how much the loops multiply the sectors that the block touches in their first iteration.
  double growthOf(const std::vector<const Access *> &accesses, const SectorSet &first) {
    double growth = 1;
    for (const int64_t loop : accesses.front()->context.loops) {
      const std::optional<int64_t> step =
          execution_.stepBetween(*accesses.front(), start_, start_.advanced(loop, 1));
      double fresh = 0;
      if (step && std::abs(*step) < kSectorBytes) {
        fresh = first.runs() * static_cast<double>(std::abs(*step)) / kSectorBytes;
      } else {
        fresh = withNextIteration(accesses, first, loop).size() - first.size();
      }
      growth *= 1 + static_cast<double>(execution_.tripsOf(loop).count - 1) * fresh / first.size();
    }
    return growth;
  }

  bool isFetch(const Access &access) const {
    return llvm::is_contained(llvm::make_pointer_range(kernel_.fetches), &access);
  }

  bool updatesInPlace(const Access &store) const {
    return store.kind == AccessKind::Store &&
           llvm::any_of(kernel_.accesses(), [&](const Access &load) {
             // A sweep loads in one iteration what it stores in the next.
             return load.kind == AccessKind::Load &&
                    rootOf(load.address) == rootOf(store.address) &&
                    (load.address == store.address || (store.address.uses(kUsesCounter) &&
                                                       load.context.loops == store.context.loops));
           });
  }

  bool mayMerge(const Access &access) {
    const auto [entry, added] = merging_.try_emplace(&access);
    if (added)
      entry->second = access.kind == AccessKind::Store && !awaitsLoads(access, kernel_) &&
                      !awaitsGuardedLoads(access, kernel_);
    return entry->second;
  }

  /// An unrolled loop along an aligned row of a shared array loads vectors, which conflict less.
  double passesOf(const Access &access, const Request &request) {
    constexpr int kVector = 16;
    const Wavefronts passes = wavefrontsOf(request, access.width, access.kind == AccessKind::Load);
    const std::vector<int64_t> &loops = access.context.loops;
    if (passes.actual == passes.ideal || access.space != Space::Shared ||
        access.kind != AccessKind::Load || loops.empty() ||
        execution_.tripsOf(loops.back()).count * access.bytes % kVector != 0 ||
        llvm::any_of(request.addresses, [](int64_t address) { return address % kVector != 0; }) ||
        execution_.stepBetween(access, start_, start_.advanced(loops.back(), 1)) != access.bytes)
      return passes.actual;
    return wavefrontsOf(request, kVector, true).actual *
           std::min(1.0 * access.bytes / kVector, 1.0);
  }

  void countRequest(const Access &access, const Request &request, double repeats) {
    const double requests = repeats * access.bytes / access.width;
    const double passes = passesOf(access, request);
    load_.requests += requests / static_cast<double>(warps_);
    if (access.space == Space::Constant)
      return;
    const Footprint footprint =
        access.space == Space::Shared ? Footprint() : footprintOf(request, access.width);
    // L1 looks up four lines a cycle.
    load_.passes += requests *
                    std::max(isFetch(access) ? kFetchPasses : passes, footprint.lines / 4.0) /
                    static_cast<double>(warps_);
    if (access.space != Space::Shared)
      load_.globalRequests += requests / static_cast<double>(warps_);
    else
      load_.conflictPasses += requests * std::max(passes - std::max(access.width / 4, 1), 0.0) /
                              static_cast<double>(warps_);
    load_.sectors += requests * footprint.sectors;
    load_.lines += requests * footprint.lines;
    load_.usedBytes += requests * static_cast<double>(footprint.used);
    if (access.kind != AccessKind::Load && footprint.lines > 0) {
      SectorSet written;
      written.add(request, access.width);
      const double merged = footprint.used < footprint.span &&
                                    footprint.span <= int64_t{footprint.addresses} * kSectorBytes &&
                                    mayMerge(access)
                                ? mergedShareOf(footprint.lines, warps_)
                                : 0;
      const double density = static_cast<double>(footprint.used) /
                             static_cast<double>(std::max(footprint.span, footprint.used));
      load_.storeLines += requests * footprint.lines * (1 - merged + merged * density);
      const double partial = requests * written.partialSectors();
      arrays_[rootOf(access.address)].mergeableSectors += merged * partial;
      load_.partialSectors += (1 - merged) * partial;
    }
    if (access.kind == AccessKind::Atomic && access.space == Space::Global) {
      ArrayBytes &array = arrays_[rootOf(access.address)];
      // The compiler folds the integers of a warp that go to one address.
      const bool isFolded = isInteger(access) && !access.address.uses(kUsesThread | kUsesData);
      array.atomics += load_.blocks * requests *
                       (isFolded ? 1.0
                                 : footprint.sectors * std::popcount(request.active) /
                                       std::max(1.0 * footprint.addresses, 1.0));
      // Blocks start along x first.
      double blocks = 1;
      for (int axis = 0; axis < 3; ++axis) {
        blocks *= static_cast<double>(execution_.grid()[axis].value_or(1));
        if (access.address.uses(usesBlock(axis) | kUsesData | kUsesLoad))
          array.atomicPeriod = std::max(array.atomicPeriod, blocks);
      }
      array.firstAtomic = array.firstAtomic.isValid() ? array.firstAtomic : access.location;
    }
  }

  /// The accesses go to one array, in one direction and within the same loops.
  void countGroup(const std::vector<const Access *> &accesses, const std::vector<int64_t> &loops) {
    const Access &first = *accesses.front();
    const double repeats = repeatsOf({first.context.condition, loops});
    SectorSet touched;
    double lines = 0;
    for (const Access *access : accesses) {
      if (const double cycles = addressingCyclesOf(*access, kernel_); cycles > 0)
        load_.others += repeats * shareOf(access->context) * cycles;
      const double thinning = access->space == Space::Shared ? thinningOf(access->context) : 1;
      for (Point point = start_; point.warp < warps_; ++point.warp) {
        const Request request = requestAt(*access, point);
        if (request.active != 0)
          countRequest(*access, request, repeats * thinning);
        if (access->space != Space::Shared && access->space != Space::Constant)
          lines += touched.add(request, access->bytes);
      }
    }
    if (touched.size() == 0 && first.space == Space::Global && repeats > 1 &&
        first.context.condition.uses(kUsesCounter) && load_.unknownReason.empty())
      load_.unknownReason = "a branch is taken only in some iterations of its loop";
    if (touched.size() == 0)
      return;
    const double growth = growthOf(accesses, touched);
    const double bytes = load_.blocks * growth * touched.size() * kSectorBytes;
    ArrayBytes &array = arrays_[rootOf(first.address)];
    if (first.kind != AccessKind::Load) {
      array.written += bytes;
      array.usefullyWritten += load_.blocks * repeats * touched.bytes();
      if (updatesInPlace(first))
        load_.partlyUpdatedLines +=
            load_.blocks *
            (touched.partialLines() + (growth - 1) * freshPartialLines(accesses, touched));
      return;
    }
    array.read += bytes;
    // A second pass over a row finds it in L1, if each thread's part is short enough.
    constexpr double kL1BytesPerThread = 80;
    const std::tuple pass(touched.first(), touched.size(), growth);
    if (!loops.empty() && std::exchange(array.lastPass, pass) == pass &&
        growth * touched.size() * kSectorBytes <=
            kL1BytesPerThread * static_cast<double>(load_.threads))
      return;
    load_.loadLines += growth * lines;
    load_.loadSectors += growth * touched.size();
    load_.firstLines += lines;
    double &roundTrips = roundTrips_[loops];
    const bool waits =
        loops.empty() && llvm::any_of(llvm::make_pointee_range(accesses), followsLoad);
    roundTrips = std::max(roundTrips, growth + (waits ? 1 : 0));
  }

  const Kernel &kernel_;
  Execution execution_;
  int64_t warps_;
  Point start_;
  Workload load_;
  std::map<Expr, ArrayBytes> arrays_;
  std::map<std::vector<int64_t>, double> roundTrips_;
  llvm::DenseMap<const Access *, bool> merging_;
};

} // namespace

Spans spansOf(const Kernel &kernel, const Shape &block, const Shape &grid) {
  Execution execution = executionOf(kernel, block, grid);
  std::map<Expr, AccessRange> ranges;
  for (const Access &access : kernel.accesses()) {
    if (access.space != Space::Global)
      continue;
    const AccessRange one = widestRangeOf(execution, access).value_or(AccessRange{0, INT64_MAX});
    AccessRange &all = ranges[rootOf(access.address)];
    all = {std::min(all.begin, one.begin), std::max(all.end, one.end)};
  }
  Spans spans;
  for (const auto &[root, range] : ranges)
    spans.emplace(root, static_cast<double>(range.end) - static_cast<double>(range.begin));
  return spans;
}

Workload workloadOf(const Kernel &kernel, const Shape &block, const Shape &grid,
                    const Spans &spans) {
  return Counter(kernel, block, grid).count(spans);
}

} // namespace cudalaunch
