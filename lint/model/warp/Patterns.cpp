#include "lint/model/warp/Patterns.h"

#include "lint/facts/Polynomial.h"
#include "lint/model/launch/Guards.h"

#include <llvm/ADT/DenseSet.h>

#include <bit>
#include <cmath>

namespace cudalaunch {
namespace {

/// With fewer different addresses a request is a broadcast or an edge case, and cheap.
constexpr int kMinAddresses = 8;

int64_t laneStrideOf(const Request &request) {
  std::vector<int64_t> strides;
  for (int lane = 1, previous = std::countr_zero(request.active); lane < kWarpSize; ++lane)
    if (lane > previous && hasLane(request.active, lane))
      strides.push_back(
          std::abs(request.addresses[lane] - request.addresses[std::exchange(previous, lane)]));
  if (strides.empty())
    return 0;
  std::ranges::sort(strides);
  return strides[(strides.size() - 1) / 2];
}

/// Which bytes of which sectors have been touched.
class Touched {
public:
  /// With `byLane`, what one lane touches does not count for another.
  explicit Touched(bool byLane = false) : byLane_(byLane) {}
  void add(const Request &request, int bytes) {
    for (int lane = 0; lane < kWarpSize; ++lane)
      forEachSector(request, lane, bytes, [&](int64_t sector, uint32_t mask) {
        sectors_[keyOf(sector * kSectorBytes, lane)] |= mask;
      });
  }

  /// The share of the bytes in `part`'s sectors that are touched here.
  double shareOf(const Touched &part) const {
    double bytes = 0;
    for (const auto &[sector, mask] : part.sectors_)
      bytes += std::popcount(sectors_.lookup(sector));
    return bytes / (part.sectors_.size() * kSectorBytes);
  }

  /// Whether the aligned `width` bytes around each lane's address are all touched.
  bool covers(const Request &request, int width) const {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const int64_t start = request.addresses[lane] & -int64_t{width};
      const uint64_t wanted = ((uint64_t{1} << width) - 1) << (start & (kSectorBytes - 1));
      if (hasLane(request.active, lane) && (sectors_.lookup(keyOf(start, lane)) & wanted) != wanted)
        return false;
    }
    return true;
  }

private:
  std::pair<int64_t, int> keyOf(int64_t address, int lane) const {
    return {address >> 5, byLane_ ? lane : 0};
  }

  bool byLane_;
  llvm::DenseMap<std::pair<int64_t, int>, uint64_t> sectors_;
};

std::optional<int64_t> shortStep(const Access &access, Execution &execution, const Point &from,
                                 const Point &to) {
  const int64_t step = std::abs(execution.stepBetween(access, from, to).value_or(0));
  return step != 0 && step <= kRecordBytes ? std::optional(step) : std::nullopt;
}

/// A loop that doubles the lanes' stride is at its best in its first iteration.
Point whereLanesSpread(const Access &access, Execution &execution, const Point &point) {
  constexpr int64_t kLater = 2;
  for (const int64_t loop : access.context.loops) {
    if (!access.address.uses(kUsesCounter) || execution.tripsOf(loop).count <= kLater + 1)
      continue;
    const Point later = point.advanced(loop, kLater);
    const Request request = execution.requestAt(access, later).value_or(Request());
    const int64_t stride = laneStrideOf(execution.requestAt(access, point).value_or(Request()));
    if (request.active == kAllLanes && stride > 0 && laneStrideOf(request) == stride << kLater)
      return later;
  }
  return point;
}

/// The point, and the other iterations in which loops take the access through its record.
std::vector<Point> pointsAlongRecord(const Access &access, Execution &execution,
                                     const Point &point) {
  constexpr size_t kMaxPoints = 128;
  std::vector<Point> points{point};
  for (const int64_t loop : access.context.loops) {
    const std::optional<int64_t> step =
        shortStep(access, execution, point, point.advanced(loop, 1));
    const int64_t trips = step ? std::min(execution.tripsOf(loop).count, kRecordBytes / *step) : 0;
    const auto *now =
        std::ranges::find(point.iterations, loop, &std::pair<int64_t, int64_t>::first);
    const int64_t current = now == point.iterations.end() ? 0 : now->second;
    for (const Point &start : std::vector(points))
      for (int64_t iteration = 0; iteration < trips && points.size() < kMaxPoints; ++iteration)
        if (iteration != current)
          points.push_back(start.advanced(loop, iteration - current));
  }
  return points;
}

/// What the accesses to the same array that `counts` admits touch at the point.
Touched neighboursOf(const Access &access, Execution &execution, const Point &point,
                     bool alongLoops, llvm::function_ref<bool(const Access &)> counts) {
  constexpr std::ptrdiff_t kWindow = 200;
  const std::vector<Operation> &all = execution.kernel().operations;
  const auto index = static_cast<std::ptrdiff_t>(execution.kernel().indexOf(access));
  const std::span near(all.begin() + std::max<std::ptrdiff_t>(index - kWindow, 0),
                       all.begin() + std::min(index + kWindow, std::ssize(all)));
  Touched touched(access.space == Space::Shared);
  llvm::DenseSet<std::pair<uint64_t, int>> seen;
  for (const Access &other : only<Access>(near)) {
    if (rootOf(other.address) != rootOf(access.address) || !counts(other) ||
        !seen.insert({mixHash(other.address.hash(), other.context.condition.hash()), other.bytes})
             .second)
      continue;
    for (const Point &at :
         alongLoops ? pointsAlongRecord(other, execution, point) : std::vector{point})
      if (const std::optional<Request> request = execution.requestAt(other, at))
        touched.add(*request, other.bytes);
  }
  return touched;
}

/// The wavefronts once neighbouring accesses are merged into the widest that they fill.
std::optional<Wavefronts> mergedWavefronts(const Access &access, Execution &execution,
                                           const Point &point, Request request, bool alongLoops) {
  const Touched touched =
      neighboursOf(access, execution, point, alongLoops, [&](const Access &other) {
        return other.kind == access.kind && other.context.loops == access.context.loops;
      });
  for (int width = 16; width > std::max(access.width, 4) && access.kind != AccessKind::Atomic;
       width /= 2) {
    if (!touched.covers(request, width))
      continue;
    for (int64_t &address : request.addresses)
      address &= -int64_t{width};
    return wavefrontsOf(request, width, access.kind == AccessKind::Load);
  }
  return std::nullopt;
}

std::optional<int64_t> paddingFor(const Access &access, Execution &execution,
                                  const Request &request, int64_t stride) {
  constexpr int64_t kAllBanksBytes = 128;
  const int64_t step =
      std::max<int64_t>(access.bytes, paddingUnitOf(rootOf(access.address), execution));
  for (int64_t padding = step; padding < kAllBanksBytes && stride > step; padding += step) {
    Request padded = request;
    // Arrays start at multiples of a large power of two.
    for (int64_t &address : padded.addresses)
      address += (address & INT32_MAX) / stride * padding;
    if (const Wavefronts passes =
            wavefrontsOf(padded, access.width, access.kind == AccessKind::Load);
        passes.actual == passes.ideal)
      return padding;
  }
  return std::nullopt;
}

} // namespace

int Uncoalescing::idealSectors() const {
  return static_cast<int>(std::ceil(traffic.usedBytes / kSectorBytes - 0.01));
}

std::optional<Uncoalescing> uncoalescingOf(const Access &access, Execution &execution) {
  const std::optional<Traffic> &traffic = execution.trafficOf(access);
  if (access.space != Space::Global || !traffic || traffic->addresses < kMinAddresses ||
      traffic->movedBytes < 1.99 * traffic->usedBytes || traffic->spanBytes <= traffic->usedBytes ||
      traffic->movedBytes < 2 * kSectorBytes)
    return std::nullopt;
  const Point point = whereLanesSpread(access, execution, traffic->example);
  const Request request = execution.requestAt(access, point).value_or(Request());
  Uncoalescing uncoalesced{.traffic = *traffic, .laneStride = laneStrideOf(request)};

  for (int axis = 0; axis < 3; ++axis) {
    Point beside = point;
    beside.shift[axis] = 1;
    if (axis != execution.block().laneAxis() && execution.block()[axis] > 1 &&
        !uncoalesced.walkingAxis && uncoalesced.laneStride >= kSectorBytes &&
        shortStep(access, execution, point, beside).value_or(INT64_MAX) < uncoalesced.laneStride)
      uncoalesced.walkingAxis = axis;
  }
  uncoalesced.hasWalkingLoop =
      uncoalesced.laneStride > kRecordBytes &&
      llvm::any_of(access.context.loops, [&](int64_t loop) {
        const Trips trips = execution.tripsOf(loop);
        const std::optional<int64_t> step =
            shortStep(access, execution, point, point.advanced(loop, 1));
        return step && (trips.isGuess || trips.count * *step > kRecordBytes);
      });

  Touched own;
  own.add(request, access.bytes);
  uncoalesced.sharedUse = neighboursOf(access, execution, point, true, [](const Access &) {
                            return true;
                          }).shareOf(own);
  return uncoalesced;
}

std::optional<Conflict> conflictOf(const Access &access, Execution &execution) {
  const auto isConflict = [](const Wavefronts &passes) {
    return passes.actual >= 2 * passes.ideal;
  };
  const std::optional<Traffic> &traffic = execution.trafficOf(access);
  if (access.space != Space::Shared || !traffic || !isConflict(traffic->worst))
    return std::nullopt;
  const Point &point = traffic->example;
  const Request request = execution.requestAt(access, point).value_or(Request());
  const Wavefronts worst =
      mergedWavefronts(access, execution, point, request, false).value_or(traffic->worst);
  if (!isConflict(worst))
    return std::nullopt;
  return Conflict{
      worst, laneStrideOf(request),
      !isConflict(mergedWavefronts(access, execution, point, request, true).value_or(worst)),
      paddingFor(access, execution, request, laneStrideOf(request))};
}

int64_t paddingUnitOf(const Expr &array, Execution &execution) {
  constexpr int64_t kWord = 4, kVector = 16;
  const auto isMerged = [&](const Access &load) {
    if (load.kind != AccessKind::Load || rootOf(load.address) != array ||
        load.context.loops.empty() || load.address.uses(usesThread(execution.block().laneAxis())))
      return false;
    const std::optional<Traffic> &traffic = execution.trafficOf(load);
    const int64_t loop = load.context.loops.back();
    return traffic && traffic->worst.actual == traffic->worst.ideal &&
           !execution.tripsOf(loop).isGuess &&
           execution.tripsOf(loop).count * load.bytes >= kVector &&
           execution.stepBetween(load, traffic->example, traffic->example.advanced(loop, 1)) ==
               load.bytes;
  };
  return llvm::any_of(execution.kernel().accesses(), isMerged) ? kVector : kWord;
}

bool indexesRows(const Access &access) {
  constexpr Uses kIndices = kUsesThread | kUsesBlock | kUsesCounter;
  bool hasScaledLane = false;
  bool hasUnitIndex = false;
  const Polynomial offset = Polynomial::of(offsetOf(access.address));
  for (const auto &[atoms, coefficient] : offset.terms()) {
    const auto sizes = llvm::count_if(
        atoms, [](const Expr &atom) { return !atom.uses(kIndices) && atom.op() != Op::BlockDim; });
    hasScaledLane |=
        sizes > 0 && llvm::any_of(atoms, [](const Expr &atom) { return atom.uses(kUsesThread); });
    hasUnitIndex |=
        atoms.size() == 1 && atoms.front().uses(kIndices) && std::abs(coefficient) <= kRecordBytes;
  }
  return hasScaledLane && hasUnitIndex;
}

bool isInSquareMatrix(const Access &access) {
  const Polynomial offset = Polynomial::of(offsetOf(access.address));
  for (int axis = 0; axis < 3; ++axis) {
    const Polynomial scaled = offset.termsUsing(usesThread(axis));
    const auto isFactor = [&](const auto &bound) {
      return bound.first.size() == 1 && bound.first.front().uses(kUsesSize) &&
             llvm::any_of(llvm::make_first_range(scaled.terms()), [&](const auto &atoms) {
               return llvm::is_contained(atoms, bound.first.front());
             });
    };
    for (const Guard &guard : guardsIn(access.context.condition, axis))
      if (llvm::any_of(guard.bound.terms(), isFactor))
        return true;
  }
  return false;
}

bool mayBeWindow(const Access &access, const Kernel &kernel) {
  constexpr Uses kIndices = kUsesThread | kUsesBlock | kUsesCounter;
  const auto isSize = [](const Expr &atom) {
    return !atom.uses(kIndices) && atom.op() != Op::BlockDim;
  };
  const auto boundsLoop = [&](const Expr &size) {
    return llvm::any_of(kernel.loops, [&](const Loop &loop) {
      return loop.id == access.context.loops.back() && contains(loop.continues, size);
    });
  };
  bool hasWindowParts = false;
  const Polynomial offset = Polynomial::of(offsetOf(access.address));
  for (const auto &[atoms, coefficient] : offset.terms()) {
    const auto uses = [&](Uses mask) {
      return llvm::any_of(atoms, [&](const Expr &atom) { return atom.uses(mask); });
    };
    const auto sizes = llvm::count_if(atoms, isSize);
    const bool isLaneTerm = atoms.size() == 2 && sizes == 1 && uses(kUsesThread);
    if (isLaneTerm && !access.context.loops.empty() && boundsLoop(*llvm::find_if(atoms, isSize)) &&
        llvm::none_of(
            atoms, [](const Expr &atom) { return atom.op() == Op::Max || atom.op() == Op::Min; }))
      return false;
    // A second loop over the window's rows, padding, or a clamp to the image.
    hasWindowParts |= sizes > 0 && (uses(kUsesCounter) || coefficient < 0);
    hasWindowParts |= llvm::any_of(
        atoms, [](const Expr &atom) { return atom.op() == Op::Max && atom.uses(kUsesThread); });
  }
  return access.kind == AccessKind::Load && hasWindowParts;
}

bool stepsOverChannels(const Access &access) {
  const auto countsChannels = [](const Expr &atom) {
    const llvm::StringRef name = withoutCasts(atom).name();
    return !atom.uses(kUsesThread) &&
           (name.contains_insensitive("channel") || name.ends_with_insensitive("perpixel") ||
            name.ends_with_insensitive("per_pixel"));
  };
  const Polynomial lanes = Polynomial::of(offsetOf(access.address)).termsUsing(usesThread(0));
  return llvm::any_of(llvm::make_first_range(lanes.terms()), [&](const auto &atoms) {
    return atoms.size() == 2 && llvm::any_of(atoms, countsChannels);
  });
}

bool hasSamplingStep(const Access &access) {
  struct Roles {
    bool splitsThreads = false, isModulus = false;
  };
  std::map<Expr, Roles> divisors;
  forEachNode(offsetOf(access.address), kUsesSize, [&](const Expr &node) {
    if ((node.op() != Op::Div && node.op() != Op::Rem) || !node[1].uses(kUsesSize) ||
        !node[0].uses(kUsesThread))
      return;
    Roles &roles = divisors[withoutCasts(node[1])];
    roles.splitsThreads |=
        Polynomial::of(node[0]).linearIn(Expr::leaf(Op::ThreadIdx, Type::U32, 0)).has_value();
    roles.isModulus |= node.op() == Op::Rem;
  });
  // An extent of a flat index scales each term once, and is what that index is taken modulo.
  return llvm::any_of(Polynomial::of(offsetOf(access.address)).terms(), [&](const auto &term) {
    return llvm::any_of(divisors, [&](const auto &divisor) {
      return !divisor.second.splitsThreads &&
             llvm::count(term.first, divisor.first) >= (divisor.second.isModulus ? 2 : 1);
    });
  });
}

bool splitsOverRows(const Access &access, Execution &execution) {
  const std::optional<Traffic> &traffic = execution.trafficOf(access);
  const auto stepAlong = [&](int axis) {
    Point beside = traffic ? traffic->example : Point();
    const Point point = beside;
    beside.shift[axis] = 1;
    return std::abs(execution.stepBetween(access, point, beside).value_or(0));
  };
  const int64_t across = std::max(execution.block().y > 1 ? stepAlong(1) : 0,
                                  execution.block().z > 1 ? stepAlong(2) : 0);
  return across >= kSectorBytes && stepAlong(0) < across;
}

bool isSparse(const Access &access) {
  return llvm::any_of(conjunctsOf(access.context.condition), [](const Expr &term) {
    return term.op() == Op::Eq && term.uses(kUsesData | kUsesLoad) &&
           term.uses(kUsesData | kUsesThread);
  });
}

} // namespace cudalaunch
