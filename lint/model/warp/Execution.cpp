#include "lint/model/warp/Execution.h"

#include <bit>
#include <unordered_map>

namespace cudalaunch {
namespace {

constexpr int64_t kMaxPoints = 256;
/// When this many scattered points agree, the rest are taken to agree too.
constexpr int64_t kAgreeingPoints = 16;
constexpr int64_t kAssumedTrips = 16;
constexpr size_t kMaxPrograms = 256, kMaxMeasured = 32'768;

class TrafficSum {
public:
  explicit TrafficSum(const Access &access) : access_(access) {}

  void add(const Request &request, const Point &point) {
    Traffic one;
    if (access_.space == Space::Shared) {
      const Wavefronts passes =
          wavefrontsOf(request, access_.width, access_.kind == AccessKind::Load);
      one.wavefronts = passes.actual;
      if (count_ == 0 || passes.actual * sum_.worst.ideal > sum_.worst.actual * passes.ideal) {
        sum_.worst = passes;
        sum_.example = point;
      }
    } else {
      const Footprint whole = footprintOf(request, access_.bytes);
      const Footprint piece =
          access_.width == access_.bytes ? whole : footprintOf(request, access_.width);
      one.sectors = piece.sectors;
      sum_.lines += piece.lines;
      sum_.movedBytes += whole.sectors * kSectorBytes;
      sum_.usedBytes += static_cast<double>(whole.used);
      sum_.spanBytes += static_cast<double>(whole.span);
      sum_.addresses += whole.addresses;
      if (std::popcount(request.active) > mostLanes_) {
        mostLanes_ = std::popcount(request.active);
        sum_.example = point;
      }
    }
    const double cost = one.sectors + one.wavefronts;
    agrees_ = agrees_ && request.active == kAllLanes && (count_ == 0 || cost == lastCost_);
    lastCost_ = cost;
    sum_.lanes += std::popcount(request.active);
    sum_.sectors += one.sectors;
    sum_.wavefronts += one.wavefronts;
    ++count_;
  }

  int64_t count() const { return count_; }
  bool agrees() const { return agrees_; }

  Traffic mean(int64_t points) const {
    Traffic mean = sum_;
    for (double *figure : {&mean.sectors, &mean.lines, &mean.wavefronts, &mean.movedBytes,
                           &mean.usedBytes, &mean.spanBytes, &mean.addresses, &mean.lanes})
      *figure /= static_cast<double>(count_);
    mean.share = static_cast<double>(count_) / static_cast<double>(points);
    return mean;
  }

private:
  const Access &access_;
  Traffic sum_;
  int64_t count_ = 0;
  int mostLanes_ = 0;
  double lastCost_ = 0;
  bool agrees_ = true;
};

} // namespace

LaneProgram &Execution::programFor(const Expr &value, LaneProgram::Role role) {
  if (const auto found = programs_.find({value, role}); found != programs_.end())
    return found->second;
  if (programs_.size() >= kMaxPrograms)
    programs_.clear();
  return programs_.try_emplace({value, role}, value, folder_, role).first->second;
}

std::array<int64_t, 3> Execution::interiorBlock(int64_t index) const {
  std::array<int64_t, 3> block = {};
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t extent = std::max<int64_t>(grid()[axis].value_or(INT32_MAX), 1);
    // At a different pace along each axis, since the diagonal of a matrix is often special.
    block[axis] = extent > 2 ? 1 + index * (1 + 2 * axis) % kSectorBytes % (extent - 2) : 0;
  }
  return block;
}

LaneMask Execution::surelyHolds(const Expr &condition, const Point &point) {
  const Lanes &holds = programFor(condition, LaneProgram::Role::Proof).at(point);
  return holds.nonZero() & ~holds.unknown & ~holds.guessed & lanesOf(block(), point.warp);
}

std::optional<Request> Execution::requestAt(const Access &access, const Point &point) {
  Request request{.active = mayHold(access.context.condition, point)};
  if (request.active == 0)
    return request;
  const Lanes &addresses = programFor(access.address).at(point);
  request.addresses = addresses.values;
  return (addresses.unknown & request.active) == 0 ? std::optional(request) : std::nullopt;
}

std::optional<int64_t> Execution::stepBetween(const Access &access, const Point &from,
                                              const Point &to) {
  LaneProgram &address = programFor(access.address);
  const Lanes before = address.at(from);
  const Lanes &after = address.at(to);
  std::map<int64_t, int> votes;
  for (int lane = 0; lane < kWarpSize; ++lane)
    if (!hasLane(before.unknown | after.unknown, lane))
      if (const int64_t step = after.values[lane] - before.values[lane];
          ++votes[step] > kWarpSize / 2)
        return step;
  return std::nullopt;
}

Trips Execution::countTrips(const Loop &loop, bool trustsGuesses) {
  const auto goesOn = [&](int64_t iteration) {
    const Lanes &again = programFor(loop.continues)
                             .at(Point{.block = interiorBlock(0)}.advanced(loop.id, iteration));
    return ((again.nonZero() | again.unknown | (trustsGuesses ? 0 : again.guessed)) &
            lanesOf(block(), 0)) != 0;
  };
  // One by one while a doubling variable could still wrap around, then by bisection.
  constexpr int64_t kOneByOne = 33, kEndless = int64_t{1} << 31;
  int64_t low = 0;
  while (low < kOneByOne && goesOn(low))
    ++low;
  int64_t high = low;
  while (high >= kOneByOne && high < kEndless && goesOn(high))
    low = std::exchange(high, 2 * high);
  if (high >= kEndless)
    return trustsGuesses ? Trips{kAssumedTrips, true} : countTrips(loop, true);
  while (high - low > 1) {
    const int64_t middle = (low + high) / 2;
    (goesOn(middle) ? low : high) = middle;
  }
  return {std::max<int64_t>(high, 1), trustsGuesses};
}

Trips Execution::tripsOf(int64_t id) {
  const auto [entry, added] = trips_.try_emplace(id, kAssumedTrips, true);
  if (added)
    if (const Loop *loop = folder_.loopOf(id))
      entry->second = countTrips(*loop, false);
  return entry->second;
}

double Execution::repeatsOf(const Context &context) {
  double repeats = 1;
  for (const int64_t loop : context.loops)
    repeats *= static_cast<double>(tripsOf(loop).count);
  return repeats;
}

std::optional<Traffic> Execution::measure(const Access &access, bool inFirstBlock) {
  const auto depends = [&](Uses mask) {
    return access.address.uses(mask) || access.context.condition.uses(mask);
  };
  // This many elements on, every alignment to a sector has come up.
  const int64_t period = access.space == Space::Shared || access.bytes % 4 != 0 ? kSectorBytes : 8;
  int64_t iterations = 1;
  if (depends(kUsesCounter))
    for (const int64_t loop : access.context.loops)
      iterations = std::max(iterations, std::min(tripsOf(loop).count, period));
  const int64_t warps = block().warps();
  const int64_t blocks = inFirstBlock || !depends(kUsesBlock) ? 1 : period;
  const bool shifts = blocks > 1 && access.address.uses(kUsesBlock);
  // Elements of less than a word have four times the alignments, and few may differ from the rest.
  const bool isFine = shifts && access.bytes % 4 != 0;
  const int64_t points = std::min(iterations * warps * blocks, kMaxPoints * (isFine ? 4 : 1));

  TrafficSum sum(access);
  int64_t visited = 0;
  int64_t unknown = 0;
  uint32_t blocksSeen = 0;
  while (visited < points) {
    // Skewed, so that any first few points differ in iteration, warp and block alike.
    const int64_t iteration = visited % iterations;
    const int64_t sweep = visited / iterations;
    Point point{.warp = (sweep + iteration) % warps};
    const int64_t alignment = (sweep / warps + sweep % warps + iteration) % blocks;
    blocksSeen |= 1U << alignment;
    if (!inFirstBlock)
      point.block = interiorBlock(alignment);
    for (const int64_t loop : access.context.loops)
      point.iterations.emplace_back(loop, iteration % tripsOf(loop).count);
    ++visited;
    const std::optional<Request> request = requestAt(access, point);
    if (!request && ++unknown >= kAgreeingPoints && sum.count() == 0)
      break;
    if (request && request->active != 0)
      sum.add(*request, point);
    if (sum.count() == visited && sum.agrees() && block().threads() % kWarpSize == 0 &&
        visited >= std::max({kAgreeingPoints, iterations, depends(kUsesSelect) ? warps : 0}) &&
        !isFine && (!shifts || std::popcount(blocksSeen) == blocks))
      break;
  }
  if (sum.count() == 0 && unknown == 0 && !inFirstBlock &&
      access.context.condition.uses(kUsesBlock))
    return measure(access, true);
  return sum.count() > unknown ? std::optional(sum.mean(visited - unknown)) : std::nullopt;
}

std::optional<uint64_t> Execution::keyOf(const Access &access) {
  uint64_t key = 0;
  const auto add = [&](auto... parts) {
    ((key = mixHash(key, static_cast<uint64_t>(parts))), ...);
  };
  const std::vector<int64_t> &loops = access.context.loops;
  for (const auto [depth, id] : llvm::enumerate(loops)) {
    const Loop *loop = folder_.loopOf(id);
    if (!loop || !llvm::equal(loop->point.context.loops, llvm::ArrayRef(loops).take_front(depth)))
      return std::nullopt;
    add(std::min<int64_t>(tripsOf(id).count, kSectorBytes));
  }
  const Folded condition = folder_(access.context.condition);
  Folded root = folder_(rootOf(access.address));
  const Folded offset = folder_(offsetOf(access.address));
  // Which array it is makes no difference.
  if (!rootOf(access.address).uses(kUsesPoint))
    root.hash = mixHash(root.lane.isUnknown ? 1 : 0, root.lane.value % Guesses::kArraySpacing);
  for (const Folded &part : {condition, root, offset}) {
    if (!part.isNested || (part.loop && !llvm::is_contained(loops, part.loop->id)))
      return std::nullopt;
    add(part.hash);
  }
  for (int axis = 0; axis < 3; ++axis)
    add(block()[axis], grid()[axis].value_or(INT32_MAX));
  add(access.space, access.bytes, access.width, access.kind == AccessKind::Load,
      access.address.uses(kUsesSelect) || access.context.condition.uses(kUsesSelect));
  return key;
}

const std::optional<Traffic> &Execution::trafficOf(const Access &access) {
  const auto [entry, added] = traffic_.try_emplace(
      {access.address, access.context.condition, access.bytes, access.width, access.kind});
  std::optional<Traffic> &traffic = entry->second;
  if (!added || (access.space != Space::Global && access.space != Space::Shared))
    return traffic;
  const std::optional<uint64_t> key = keyOf(access);
  if (!key)
    return traffic = measure(access, false);
  // Most accesses of a template's instance are those of an earlier one.
  static std::unordered_map<uint64_t, std::optional<Traffic>> measured;
  if (measured.size() >= kMaxMeasured)
    measured.clear();
  const auto [kept, isNew] = measured.try_emplace(*key);
  traffic = isNew ? kept->second = measure(access, false) : kept->second;
  if (traffic)
    for (auto [iteration, loop] : llvm::zip(traffic->example.iterations, access.context.loops))
      iteration.first = loop;
  return traffic;
}

} // namespace cudalaunch
