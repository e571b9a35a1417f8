#include "lint/model/hazards/Schedule.h"

#include "lint/facts/Polynomial.h"

#include <numeric>

namespace cudalaunch {
namespace {

bool isGeometric(const Loop &loop) {
  return anyNode(loop.continues, kUsesCounter, [&](const Expr &node) {
    return llvm::is_contained({Op::Shl, Op::Shr, Op::Pow}, node.op()) &&
           contains(node[1], Expr::leaf(Op::Counter, Type::I64, loop.id));
  });
}

class Builder {
public:
  explicit Builder(const Instance &launch) : launch_(launch.launch), kernel_(launch.kernel) {}

  Schedule run() {
    for (const Access &access : kernel_.accesses())
      if (access.kind == AccessKind::Atomic)
        atomics_.insert(access.address);
      else if (access.kind == AccessKind::Load)
        loaded_.insert(access.address);
    for (const Operation &operation : kernel_.operations)
      std::visit([this](const auto &one) { this->add(one); }, operation);
    // A load matters only beside a write, and a write to global memory for its value too.
    const bool hasOrigins =
        llvm::any_of(result_.regions, std::mem_fn(&Region::shared)) || kernel_.has<WarpOp>();
    std::erase_if(flat_, [&](Step &step) {
      auto *one = std::get_if<RegionAccess>(&step.what);
      if (one && one->region && !result_.regions[*one->region].shared &&
          !result_.regions[*one->region].isWritten)
        one->region.reset();
      return one && !one->region &&
             (one->access->kind == AccessKind::Load || !hasOrigins || one->access->origin.is(0));
    });
    if (flat_.empty())
      return {};
    for (const ProgramPoint &exit : kernel_.exits)
      flat_.push_back({&exit, Exit()});
    for (const Statement &statement : kernel_.statements)
      flat_.push_back({&statement.point, &statement});
    for (const Loop &loop : kernel_.loops)
      flat_.push_back(
          {&loop.point, Nest{.loop = &loop, .body = {}, .isGeometric = isGeometric(loop)}});
    std::ranges::stable_sort(flat_, {}, [](const Step &step) { return step.point->order; });
    size_t next = 0;
    Nest whole;
    fill(whole, next, hasOrigins);
    result_.steps = std::move(whole.body);
    return std::move(result_);
  }

private:
  void add(const auto &) {}
  void add(const Fence &fence) { result_.ordersBlocks |= fence.scope > Scope::Block; }
  void add(const WarpOp &operation) { addTogether(operation); }
  void add(const Barrier &barrier) {
    result_.ordersBlocks |= barrier.scope > Scope::Block;
    addTogether(barrier);
  }
  void add(const Collective &collective) {
    result_.ordersBlocks |= collective.scope > Scope::Block && maySynchronizeBlock(collective);
    result_.hasTiles |= collective.name == "tiled_partition" && collective.scope == Scope::Warp;
    if (!collective.storage.is(0))
      addTogether(collective);
  }
  void add(const Effect &effect) {
    if (effect.kind == op::Effect::Kind::Trap)
      flat_.push_back({&effect, Exit()});
    else if (effect.kind == op::Effect::Kind::Memory)
      flat_.push_back({&effect, &effect});
  }

  template <class What> void addTogether(const What &operation) {
    result_.followsBlock |= operation.context.condition.uses(kUsesBlock);
    flat_.push_back({&operation, &operation});
  }

  /// Whether a loop may go on until this reads what another thread has written.
  bool mayPoll(const Access &access) const {
    // A swap after a load of the same address computes, as an atomic maximum of floats does.
    const bool isLock = access.atomicOp >= AtomicOp::Exchange
                            ? !loaded_.contains(access.address)
                            : access.value.is(0) || access.atomicOp == AtomicOp::Or;
    const bool seesOthers = access.kind == AccessKind::Atomic
                                ? access.usesResult && isLock
                                : access.kind == AccessKind::Load && access.isVolatile;
    return seesOthers && !access.context.loops.empty() &&
           llvm::any_of(kernel_.loops, [&](const Loop &loop) {
             return loop.id == access.context.loops.back() &&
                    loop.continues.uses(kUsesData | kUsesLoad);
           });
  }

  void add(const Access &access) {
    result_.hasSpinLoop |= mayPoll(access);
    RegionAccess one{.access = &access,
                     .condition = access.context.condition,
                     .offset = offsetOf(access.address)};
    one.isUpdate = access.kind == AccessKind::Store && justLoaded_.erase(access.address) > 0;
    one.isPeek =
        access.kind == AccessKind::Load && (access.isVolatile || atomics_.contains(access.address));
    one.isClamped =
        access.kind == AccessKind::Load && anyNode(one.offset, kUsesThread, [](const Expr &node) {
          return node.op() == Op::Min || node.op() == Op::Max;
        });
    result_.mayElectBlock |=
        access.kind == AccessKind::Atomic && access.usesResult && access.space == Space::Global;
    if (access.kind == AccessKind::Load)
      justLoaded_.insert(access.address);
    addArms(one, rootOf(access.address));
  }

  static std::optional<Expr> guessedColumnOf(const Expr &offset, const SharedArray &array) {
    const auto isRows = [&](int64_t bytes) {
      return bytes % (array.columns * array.elementBytes) == 0;
    };
    const Polynomial sum = Polynomial::of(offset);
    const bool picksRow = llvm::any_of(llvm::make_second_range(sum.terms()), isRows);
    const Expr column = sum.termsIf([&](const Polynomial::Monomial &atoms, int64_t bytes) {
                             return !atoms.empty() && !isRows(bytes);
                           })
                            .toExpr();
    return picksRow && column.uses(kUsesSize) ? std::optional(column) : std::nullopt;
  }

  void addArms(RegionAccess one, const Expr &root) {
    constexpr int kMaxDepth = 48;
    if (root.op() == Op::Select && root[1].depth() + root[2].depth() < kMaxDepth) {
      for (const size_t arm : {1, 2}) {
        RegionAccess taken = one;
        taken.condition = binary(Op::And, one.condition, arm == 1 ? root[0] : negation(root[0]));
        taken.offset = one.offset + offsetOf(root[arm]);
        addArms(taken, rootOf(root[arm]));
      }
      return;
    }
    const Access &access = *one.access;
    one.region = regionOf(root, access.space);
    if (one.region) {
      Region &region = result_.regions[*one.region];
      region.granule = std::gcd(region.granule, access.width);
      region.isWritten |= access.kind != AccessKind::Load;
      if (region.shared && region.shared->columns * region.shared->elementBytes > 0 &&
          one.offset.uses(kUsesSize))
        one.guessedColumn = guessedColumnOf(one.offset, *region.shared);
      result_.followsBlock |=
          region.shared && (one.condition.uses(kUsesBlock) || one.offset.uses(kUsesBlock));
    } else if (access.kind != AccessKind::Load && access.space != Space::Global) {
      // It may initialise any shared array.
      flat_.push_back({&access, static_cast<const Effect *>(nullptr)});
    }
    flat_.push_back({&access, std::move(one)});
  }

  std::optional<size_t> regionOf(const Expr &root, Space space) {
    const auto array = std::ranges::find(kernel_.sharedArrays, root, &SharedArray::root);
    const SharedArray *shared = array == kernel_.sharedArrays.end() ? nullptr : &*array;
    if (!shared && (space != Space::Global || root.known() || !root.isLeaf()))
      return std::nullopt;
    Expr key = shared && shared->isDynamic ? Expr() : root;
    // Binding has added the offsets that are known.
    if (const auto argument =
            root.op() == Op::Param ? launch_.arguments.find(root.value()) : launch_.arguments.end();
        argument != launch_.arguments.end() && offsetOf(argument->second).known() &&
        rootOf(argument->second).isLeaf())
      key = rootOf(argument->second);
    const auto [entry, added] = indices_.try_emplace(key, result_.regions.size());
    if (added)
      result_.regions.push_back({root, shared});
    return entry->second;
  }

  /// Moves the steps from `next` on that lie in the nest's loop into its body.
  void fill(Nest &nest, size_t &next, bool needsVariables) {
    while (next < flat_.size() &&
           (!nest.loop || llvm::is_contained(flat_[next].point->context.loops, nest.loop->id))) {
      Step &step = flat_[next++];
      if (auto *inner = std::get_if<Nest>(&step.what)) {
        fill(*inner, next, needsVariables);
        const bool setsVariables =
            needsVariables && (inner->isGeometric || !inner->loop->recurrences.empty());
        if (inner->body.empty() && !setsVariables && inner->loop->endsNormally == Expr())
          continue;
        nest.synchronizes |= inner->synchronizes;
        nest.storesShared |= inner->storesShared;
      } else if (const auto *one = std::get_if<RegionAccess>(&step.what)) {
        nest.storesShared |=
            one->access->space == Space::Shared && one->access->kind == AccessKind::Store;
      } else if (const auto *collective = std::get_if<const Collective *>(&step.what)) {
        nest.synchronizes |= maySynchronizeBlock(**collective);
      } else {
        nest.synchronizes |= std::holds_alternative<const Barrier *>(step.what);
      }
      nest.body.push_back(std::move(step));
    }
  }

  const Launch &launch_;
  const Kernel &kernel_;
  Schedule result_;
  std::vector<Step> flat_;
  std::map<Expr, size_t> indices_;
  std::set<Expr> atomics_, loaded_, justLoaded_;
};

} // namespace

bool maySynchronizeBlock(const Collective &collective) {
  return collective.scope != Scope::Warp && !collective.storage.is(0);
}

Schedule scheduleOf(const Instance &launch) { return Builder(launch).run(); }

} // namespace cudalaunch
