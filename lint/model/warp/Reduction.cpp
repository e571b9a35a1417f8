#include "lint/model/warp/Reduction.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace cudalaunch {
namespace {

constexpr int64_t kMaxIterations = 12, kMaxFills = 64;

class Player {
public:
  Player(const Kernel &kernel, const Shape &block)
      : execution_(kernel, {block, {}}, Guesses::Kind::Aligned) {}

  std::optional<Folding> play(const Reduction &reduction) {
    for (const Access *fill : reduction.fills)
      collect(*fill, reduction.steps.front()->context, written_);
    live_ = written_;
    const Trips iterations = execution_.tripsOf(reduction.loop);
    if (iterations.isGuess || iterations.count > kMaxIterations)
      return std::nullopt;
    for (int64_t iteration = 0; iteration < iterations.count; ++iteration)
      for (Point point = Point().advanced(reduction.loop, iteration);
           point.warp < execution_.block().warps(); ++point.warp)
        step(reduction.steps, point);
    const size_t left = live_.size();
    std::set<int64_t> read;
    for (const Access *reader : reduction.readers)
      collect(*reader, reduction.steps.front()->context, read);
    const auto lost =
        llvm::count_if(live_, [&](int64_t element) { return !read.contains(element); });
    if (!isKnown_ || left == written_.size())
      return std::nullopt;
    return Folding{static_cast<int>(lost), static_cast<int>(unwritten_.size())};
  }

private:
  std::optional<Request> requestAt(const Access &access, const Point &point) {
    std::optional<Request> request = execution_.requestAt(access, point);
    isKnown_ &= request && !offsetOf(access.address).uses(kUsesSize);
    return request;
  }

  /// Every element that the access may touch, in the loops that the reduction is not in.
  void collect(const Access &access, const Context &reduction, std::set<int64_t> &elements) {
    const int64_t loop = access.context.loops.empty() ? 0 : access.context.loops.back();
    Trips trips{1};
    if (loop != 0 && !llvm::is_contained(reduction.loops, loop) &&
        access.address.uses(kUsesCounter))
      trips = execution_.tripsOf(loop);
    isKnown_ &= !trips.isGuess && trips.count <= kMaxFills;
    for (int64_t iteration = 0; isKnown_ && iteration < trips.count; ++iteration)
      for (Point point = Point().advanced(loop, iteration); point.warp < execution_.block().warps();
           ++point.warp)
        if (const std::optional<Request> request = requestAt(access, point))
          for (int lane = 0; lane < kWarpSize; ++lane)
            if (hasLane(request->active, lane))
              elements.insert(request->addresses[lane]);
  }

  void step(const std::vector<const Access *> &accesses, const Point &point) {
    const Access &store =
        **llvm::find_if(accesses, [](const Access *one) { return one->kind != AccessKind::Load; });
    const Lanes targets = execution_.valuesAt(store.address, point);
    for (const Access *access : accesses) {
      const std::optional<Request> request = requestAt(*access, point);
      const LaneMask sure = execution_.surelyHolds(access->context.condition, point);
      for (int lane = 0; request && access->kind == AccessKind::Load && lane < kWarpSize; ++lane) {
        const int64_t source = request->addresses[lane];
        if (hasLane(sure, lane) && !written_.contains(source))
          unwritten_.insert(source);
        if (hasLane(request->active, lane) && source != targets.values[lane])
          live_.erase(source);
      }
    }
  }

  Execution execution_;
  std::set<int64_t> written_, live_, unwritten_;
  bool isKnown_ = true;
};

} // namespace

std::optional<Reduction> reductionIn(const Kernel &kernel, const SharedArray &array) {
  std::vector<const Access *> all;
  for (const Access &access : kernel.accesses())
    if (rootOf(access.address) == array.root)
      all.push_back(&access);
  const auto isLoad = [](const Access *access) { return access->kind == AccessKind::Load; };
  // A thread may sum into its own element first.
  const auto partner = llvm::find_if(all, [&](const Access *access) {
    return isLoad(access) && access->address != all.front()->address;
  });
  if (partner == all.end() || isLoad(all.front()) || (*partner)->context.loops.empty() ||
      !(*partner)->address.uses(kUsesThread))
    return std::nullopt;
  Reduction reduction{
      .fills = {}, .steps = {}, .readers = {}, .loop = (*partner)->context.loops.back()};
  std::set<Expr> targets;
  for (const Access *access : all) {
    if (llvm::is_contained(access->context.loops, reduction.loop))
      reduction.steps.push_back(access);
    else if (isLoad(access) == !reduction.steps.empty())
      (isLoad(access) ? reduction.readers : reduction.fills).push_back(access);
    if (!isLoad(access) && llvm::is_contained(reduction.steps, access))
      targets.insert(access->address);
  }
  // A ring buffer's target moves on too, but is not read first.
  const auto foldsInto = [&](const Expr &target) {
    return !contains(target, Expr::leaf(Op::Counter, Type::I64, reduction.loop)) ||
           llvm::any_of(reduction.steps, [&](const Access *step) {
             return step->kind != AccessKind::Store && step->address == target;
           });
  };
  const bool isTree = targets.size() == 1 && foldsInto(*targets.begin()) &&
                      !reduction.fills.empty() && !reduction.readers.empty();
  return isTree ? std::optional(reduction) : std::nullopt;
}

std::optional<Folding> fold(const Kernel &kernel, const Reduction &reduction, const Shape &block) {
  return Player(kernel, block).play(reduction);
}

} // namespace cudalaunch
