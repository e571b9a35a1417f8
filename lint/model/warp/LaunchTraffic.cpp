#include "lint/model/warp/LaunchTraffic.h"

#include "lint/facts/Polynomial.h"
#include "lint/facts/Substitution.h"
#include "lint/model/launch/Guards.h"
#include "lint/model/warp/Optimizations.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace cudalaunch {
namespace {

constexpr int64_t kSmallSize = 64;

bool usesAxis(const Kernel &kernel, int axis) {
  return llvm::any_of(kernel.accesses(), [&](const Access &access) {
    return access.address.uses(usesThread(axis)) && !access.address.uses(kUsesData);
  });
}

/// A kernel that ranks its threads through all three axes works with a 1D block.
bool looksTwoDimensional(const Kernel &kernel) {
  const Expr rank =
      Expr::leaf(Op::ThreadIdx, Type::U32, 2) * Expr::leaf(Op::BlockDim, Type::U32, 1);
  return llvm::any_of(kernel.accesses(), [&](const Access &access) {
    return access.address.uses(usesThread(1)) && !contains(access.address, rank);
  });
}

/// A size that the kernel itself tests to be small is no larger in the address.
void keepWithinCondition(Access &access) {
  if (!access.context.condition.uses(kUsesSize))
    return;
  for (const Expr &term : conjunctsOf(access.context.condition)) {
    if (term.uses(kUsesGeometry | kUsesCounter | kUsesData | kUsesLoad))
      continue;
    for (const Expr &size : symbolsOf({&term, 1}))
      if (const std::optional<int64_t> most = UpperBounds({&term, 1}).of(size);
          most > 0 && most <= kSmallSize)
        access.address = replace(access.address, size, Expr::constant(*most, size.type()));
  }
}

} // namespace

LaunchTraffic::LaunchTraffic(const BoundLaunch &launch) : launch_(launch) {
  bindKernel();
  chooseShapes();
  findLoadedRows();
  for (const Access &access : kernel_.accesses()) {
    std::optional<UncoalescedAccess> uncoalesced = confirm(access, uncoalescingOf);
    if (uncoalesced && isEstimated(access))
      uncoalesced->guessedSizes += (uncoalesced->guessedSizes.empty() ? "" : ", ") +
                                   std::string("a different row for each lane");
    // Without a loop along the row it is a gather, which no other mapping of threads helps.
    if (uncoalesced && (!isEstimated(access) || uncoalesced->cost.hasWalkingLoop))
      uncoalesced_.push_back(*uncoalesced);
    if (const std::optional<AccessCost<Conflict>> conflict = confirm(access, conflictOf))
      conflicts_.push_back(*conflict);
  }
  if (launch_.block && launch_.block->isNarrow() && *launch_.block == shape())
    findWidening();
}

void LaunchTraffic::bindKernel() {
  if (!launch_.configuration.kernel)
    return;
  kernel_ = *launch_.configuration.kernel;
  keepAccesses(kernel_);
  const Launch &launch = launch_.sized().launch;
  // A run-time block size that is also passed as an argument is still the block size.
  std::vector<std::pair<Expr, Expr>> extents;
  for (int axis = 0; axis < 3; ++axis)
    if (const Expr extent = withoutCasts(launch.block[axis]); !extent.known())
      extents.emplace_back(extent, cast(Expr::leaf(Op::BlockDim, Type::U32, axis), extent.type()));

  std::map<std::string, int64_t> limited;
  const UpperBounds bounds(launch.path);
  Substitution inKernel(extents);
  Substitution bind(kUsesParam, [&](const Expr &node) -> std::optional<Expr> {
    const auto found =
        node.op() == Op::Param ? launch.arguments.find(node.value()) : launch.arguments.end();
    if (found == launch.arguments.end() || found->second.uses(kUsesData))
      return std::nullopt;
    const Expr &argument = found->second;
    // Each pointer stays an array of its own. Only a known offset matters, for alignment.
    if (node.type() == Type::Pointer)
      return argument.is(0) ? argument : advance(node, offsetOf(argument).known().value_or(0));
    const Expr value = inKernel(argument);
    if (!value.uses(kUsesInput | kUsesUnknown | kUsesCounter))
      return value;
    // A guess would be far larger than the host allows.
    if (const std::optional<int64_t> most = bounds.of(argument);
        most > 0 && most <= kSmallSize && bitsOf(node.type()) >= 32 &&
        launch_.configuration.repeats.empty()) {
      limited[node.name()] = *most;
      return Expr::constant(*most, node.type());
    }
    // However the host computed it, it is one size to the kernel, and goes by the kernel's name.
    return Expr::leaf(Op::Unknown, node.type(), static_cast<int64_t>(withoutCasts(argument).hash()),
                      node.name());
  });
  // No guess at a size is a plausible number of bits.
  Substitution hideShifts(kUsesSize, [](const Expr &node) {
    const bool shifts = (node.op() == Op::Shl || node.op() == Op::Shr) && node[1].uses(kUsesSize);
    return shifts
               ? std::optional(Expr::leaf(Op::Data, node.type(), static_cast<int64_t>(node.hash())))
               : std::nullopt;
  });
  forEachExpr(kernel_, [&](Expr &value) { bind.apply(value); });
  for (Access &access : kernel_.accesses()) {
    hideShifts.apply(access.address);
    keepWithinCondition(access);
  }
  for (const auto &[name, most] : limited)
    kernel_.assumption +=
        (kernel_.assumption.empty() ? "" : ", ") + name + " = " + std::to_string(most);
  dropUnreached(kernel_);
  mergeVectorFields(kernel_);
}

/// Consecutive indices are the best that different ones can do.
void LaunchTraffic::findLoadedRows() {
  Substitution consecutive(kUsesLoad, [](const Expr &node) {
    const bool isIndex = node.op() == Op::Load && node.type() != Type::Pointer &&
                         node.uses(kUsesThread) && !node.uses(kUsesCounter) &&
                         !node[0].uses(kUsesLoad);
    return isIndex ? std::optional(binary(Op::Div, offsetOf(node[0]),
                                          Expr::constant(bitsOf(node.type()) / 8)))
                   : std::nullopt;
  });
  for (Access &access : kernel_.accesses())
    if (access.space == Space::Global && access.kind != AccessKind::Atomic &&
        access.address.uses(kUsesCounter) && access.address.uses(kUsesLoad) &&
        !access.address.uses(kUsesData) && !execution(shape()).trafficOf(access)) {
      consecutive.apply(access.address);
      estimated_.insert(&access);
    }
}

void LaunchTraffic::chooseShapes() {
  if (launch_.block && launch_.block->threads() <= kMaxBlockThreads) {
    shapes_ = {*launch_.block};
    return;
  }
  const Dim3 &given = launch_.configuration.launch.block;
  const auto [x, y, z] = launch_.block ? Extents() : extentsOf(given);
  const auto fits = [](std::optional<int64_t> extent) {
    return extent > 0 && extent <= kMaxBlockThreads;
  };
  const int64_t depth = fits(z) ? z.value_or(1) : 1;
  if (fits(x)) {
    for (const int64_t threads : {256, 128, 512})
      shapes_.push_back({*x, fits(y) ? *y : std::max<int64_t>(threads / *x / depth, 1), depth});
  } else if (fits(y) || !looksTwoDimensional(kernel_)) {
    const int64_t height = fits(y) ? y.value_or(1) : 1;
    for (const int64_t threads : {256, 128, 512})
      shapes_.push_back({std::max<int64_t>(threads / height / depth, 1), height, depth});
  } else if (launch_.configuration.site && given[0] == given[1]) {
    shapes_ = {{16, 16}, {32, 32}, {8, 8}};
  } else {
    shapes_ = {{32, 8}, {16, 16}, {4, 64}};
  }
  const auto isRefused = [&](const Shape &one) { return one.threads() > kernel_.maxThreads; };
  if (kernel_.maxThreads > 0 && !llvm::all_of(shapes_, isRefused))
    std::erase_if(shapes_, isRefused);
  else if (kernel_.maxThreads > 0 && !fits(x) && shape().x == shape().threads())
    shapes_ = {{kernel_.maxThreads}};
  shapesCoverLaunch_ = launch_.configuration.site != nullptr && !launch_.block;
  if (!shapesCoverLaunch_)
    shapes_.resize(1);
}

Execution &LaunchTraffic::execution(const Shape &shape, Guesses::Kind kind) const {
  return executions_.try_emplace({shape, kind}, kernel_, Geometry{shape, launch_.grid}, kind)
      .first->second;
}

template <class Cost>
std::optional<AccessCost<Cost>> LaunchTraffic::confirm(const Access &access,
                                                       std::optional<Cost> (*find)(const Access &,
                                                                                   Execution &)) {
  const std::optional<Cost> first = find(access, execution(shape()));
  if (!first)
    return std::nullopt;
  AccessCost<Cost> costly{&access, *first, shapesCoverLaunch_ && !kernel_.assumesSize};
  Guesses::Kind mildest = Guesses::Kind::Aligned;
  constexpr Uses kGuessed = kUsesParam | kUsesInput | kUsesUnknown | kUsesLoad | kUsesGridDim;
  if (offsetOf(access.address).uses(kGuessed) || access.context.condition.uses(kGuessed)) {
    for (const Guesses::Kind kind : {Guesses::Kind::Odd, Guesses::Kind::PowerOfTwo}) {
      const std::optional<Cost> other = find(access, execution(shape(), kind));
      if (!other)
        return std::nullopt;
      costly.strideIsGuessed |= other->laneStride != first->laneStride;
      if (other->excess() < 0.9 * costly.cost.excess()) {
        costly.cost = *other;
        mildest = kind;
      }
    }
  }
  if (costly.strideIsGuessed || mildest != Guesses::Kind::Aligned)
    costly.guessedSizes = guessedSizesOf(access, mildest);
  for (const Shape &other : llvm::drop_begin(shapes_)) {
    const std::optional<Cost> cost = find(access, execution(other));
    // Four times the ideal is as bad as any rule asks for.
    costly.holdsForAnyBlock &= cost && cost->excess() >= std::min(costly.cost.excess() / 2, 3.9);
  }
  return costly;
}

std::string LaunchTraffic::guessedSizesOf(const Access &access, Guesses::Kind kind) {
  std::set<std::string> sizes;
  const Polynomial offset = Polynomial::of(offsetOf(access.address));
  std::vector<Expr> factors;
  for (const auto &[atoms, coefficient] : offset.terms())
    if (llvm::any_of(atoms, [](const Expr &atom) { return atom.uses(kUsesThread); }))
      llvm::append_range(factors, atoms);
  // A stride says more of the figures than a divisor does.
  std::ranges::stable_partition(factors, &Expr::isLeaf);
  Execution &run = execution(shape(), kind);
  std::vector<Expr> guessed;
  for (const Expr &factor : factors)
    forEachNode(factor, kUsesSize, [&](const Expr &node) {
      if (node.isLeaf() && !node.name().empty() && node.type() != Type::Pointer)
        guessed.push_back(node);
    });
  // A quotient such as `n / 64` may have a guess of its own, which that of `n` would contradict.
  forEachNode(offsetOf(access.address), kUsesSize, [&](const Expr &node) {
    if (!node.isLeaf() && node.op() != Op::Load && run.hasGuessed(node) &&
        llvm::any_of(guessed, [&](const Expr &size) { return contains(node, size); }))
      guessed.push_back(node);
  });
  for (const Expr &size : guessed)
    if (sizes.size() < 4 && llvm::none_of(guessed, [&](const Expr &whole) {
          return whole != size && contains(whole, size);
        }))
      sizes.insert(toString(size) + " = " + std::to_string(run.guessFor(size)));
  return sizes.empty() ? "large sizes" : llvm::join(sizes, ", ");
}

void LaunchTraffic::findWidening() {
  // Where x indexes nothing, a wider block only repeats work.
  if (!usesAxis(kernel_, 0))
    return;
  const Shape narrow = shape();
  Execution &now = execution(narrow);
  const auto widened = [&](int64_t x) {
    const int64_t y = std::clamp<int64_t>(narrow.x * narrow.y / x, 1, narrow.y);
    return Shape{x, y, std::clamp<int64_t>(narrow.threads() / (x * y), 1, narrow.z)};
  };
  std::vector<Widening::Change> changes;
  for (int64_t x = kWarpSize; x > narrow.x; x /= 2) {
    Widening wider{widened(x)};
    double used = 0;
    // A texture lies in tiles, so its fetches may lose what the plain accesses gain.
    for (const Access &fetch : kernel_.fetches)
      if (const std::optional<Traffic> &before = now.trafficOf(fetch)) {
        const double repeats = now.repeatsOf(fetch.context) * before->share / kSectorBytes;
        wider.before += repeats * before->movedBytes;
        wider.after +=
            repeats * execution(wider.block).trafficOf(fetch).value_or(*before).movedBytes;
        used += repeats * before->usedBytes;
      }
    for (const Access &access : kernel_.accesses()) {
      const std::optional<Traffic> &before = now.trafficOf(access);
      if (access.space != Space::Global || !before || isEstimated(access))
        continue;
      Traffic after = execution(wider.block).trafficOf(access).value_or(*before);
      if (after.movedBytes < before->movedBytes && !splitsOverRows(access, now))
        after = *before;
      const double repeats = now.repeatsOf(access.context) * before->share / kSectorBytes;
      wider.before += repeats * before->movedBytes;
      wider.after += repeats * after.movedBytes;
      used += repeats * before->usedBytes;
      // Per byte used, so that a block of less than a warp compares too. Or a broadcast.
      if (x == kWarpSize &&
          (after.movedBytes / after.usedBytes <= 0.75 * before->movedBytes / before->usedBytes ||
           after.sectors <= 0.5 * before->sectors))
        changes.push_back({&access, before->sectors, after.sectors});
    }
    wider.usedShare = wider.before > 0 ? used / wider.before : 1;
    if (!widening_ || wider.after < widening_->after)
      widening_ = wider;
  }
  if (widening_)
    widening_->changes = std::move(changes);
}

} // namespace cudalaunch
