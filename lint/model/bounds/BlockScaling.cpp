#include "lint/model/bounds/BlockScaling.h"

#include "lint/facts/Substitution.h"
#include "lint/model/bounds/AccessRange.h"

namespace cudalaunch {
namespace {

using Unproven = AxisIndependence::Unproven;

Expr builtIn(Op op, int axis) { return Expr::leaf(op, Type::U32, axis); }

auto accessesIn(Space space, const Kernel &kernel) {
  return llvm::make_filter_range(kernel.accesses(),
                                 [space](const Access &one) { return one.space == space; });
}

/// Code that is made for one block whatever its indices say.
bool isBoundToBlock(const Kernel &kernel) {
  // Kernels with more are tuned by hand, and costly to evaluate for each block.
  constexpr size_t kMaxAccesses = 64;
  return kernel.hasCluster || kernel.has<Opaque>() || kernel.has<Collective>() ||
         kernel.has<Fence>() || kernel.has<Effect>() || !kernel.localIndices.empty() ||
         countAccesses(kernel) > kMaxAccesses || !accessesIn(Space::Unknown, kernel).empty() ||
         llvm::any_of(kernel.all<WarpOp>(), [&](const WarpOp &one) {
           return one.mask.known().value_or(UINT32_MAX) != UINT32_MAX ||
                  readsIndex(kernel, usesThread(1) | usesThread(2));
         });
}

/// Whether it leaves in shared memory what rests on the values of other threads.
bool combinesInBlock(const Access &access, const Kernel &kernel) {
  return access.space == Space::Shared &&
         (access.kind == AccessKind::Atomic ||
          (access.kind == AccessKind::Store && (!access.origin.is(0) || kernel.has<WarpOp>())));
}

/// Whether shuffles are all that combines the threads, which is enough only for a block of one
/// warp.
bool reducesOneWarp(const Kernel &kernel) {
  const auto splitsIndex = [](const Expr &value) {
    return anyNode(value, kUsesThread, [](const Expr &node) {
      return llvm::is_contained({Op::Div, Op::Rem, Op::Shr, Op::And}, node.op()) &&
             node.type() != Type::Bool;
    });
  };
  return kernel.has<WarpOp>() &&
         llvm::none_of(kernel.all<Barrier>(),
                       [](const Barrier &one) { return !one.context.loops.empty(); }) &&
         llvm::none_of(kernel.accesses(), [&](const Access &one) {
           return one.kind != AccessKind::Load &&
                  (splitsIndex(one.address) || splitsIndex(one.context.condition));
         });
}

/// Whether a constant stands for the block: as the end of a reduction's loop, or as the distance
/// between two parts of dynamic shared memory.
bool hasHardCodedSize(const Kernel &kernel) {
  const bool combines = combinesValues(kernel);
  return llvm::any_of(accessesIn(Space::Shared, kernel), [&](const Access &access) {
    const auto array =
        std::ranges::find(kernel.sharedArrays, rootOf(access.address), &SharedArray::root);
    if (array == kernel.sharedArrays.end() ||
        (array->isDynamic && Polynomial::of(offsetOf(access.address)).constantTerm() >
                                 int64_t{kWarpSize} * access.bytes))
      return true;
    return combines && llvm::any_of(kernel.loops, [&](const Loop &loop) {
             return contains(access.address, Expr::leaf(Op::Counter, Type::I64, loop.id)) &&
                    !loop.continues.uses(kUsesBlockDim);
           });
  });
}

/// Whether a test picks a thread other than the first by its number, which is that of the last.
bool namesThread(const Kernel &kernel) {
  return llvm::any_of(kernel.accesses(), [](const Access &access) {
    return llvm::any_of(conjunctsOf(access.context.condition), [](const Expr &term) {
      return term.op() == Op::Eq &&
             llvm::any_of(
                 term.operands(),
                 [](const Expr &side) { return withoutCasts(side).op() == Op::ThreadIdx; }) &&
             llvm::any_of(term.operands(), [](const Expr &side) { return side.known() > 0; });
    });
  });
}

/// Whether a store may hold what depends on the block as a whole: a sum, a scan or a sort over it,
/// or another element of its tile than a neighbour.
bool storesBlockResult(const Kernel &kernel) {
  // A tile of data that all blocks go through alike may be read in any order.
  const bool stages = llvm::any_of(accessesIn(Space::Global, kernel), [](const Access &one) {
    return one.kind == AccessKind::Load && one.address.uses(kUsesThread) &&
           !one.address.uses(kUsesBlock);
  });
  const auto readsNeighbour = [](const Access &load) {
    const auto line = Polynomial::of(offsetOf(load.address)).linearIn(builtIn(Op::ThreadIdx, 0));
    return line && line->first.known() > 0;
  };
  bool restsOnBlock = false;
  return llvm::any_of(kernel.accesses(), [&](const Access &access) {
    restsOnBlock |= combinesInBlock(access, kernel) ||
                    (access.space == Space::Shared && access.kind == AccessKind::Load && !stages &&
                     !readsNeighbour(access));
    return restsOnBlock && access.space == Space::Global && access.kind == AccessKind::Store;
  });
}

/// Each block's place in the data is a multiple of blockDim.
bool followsBlockDim(const Kernel &kernel, int axis) {
  Substitution withoutWidth({{builtIn(Op::BlockDim, axis), Expr::constant(0, Type::U32)}});
  bool isIndexed = false;
  for (const Access &access : accessesIn(Space::Global, kernel)) {
    const bool usesIndex = access.address.uses(usesBlock(axis));
    isIndexed |= usesIndex;
    if ((access.kind == AccessKind::Store && !usesIndex) ||
        contains(access.address, builtIn(Op::GridDim, axis)) ||
        withoutWidth(access.address).uses(usesBlock(axis)) ||
        withoutWidth(access.context.condition).uses(usesBlock(axis)))
      return false;
  }
  // A test may single out a thread, but no value may tell where in its block a thread is.
  const auto showsBlock = [&](const Escape &one) {
    return one.value.type() != Type::Bool && !one.value.uses(kUsesLoad) &&
           (withoutWidth(one.value).uses(usesBlock(axis)) ||
            (one.value.uses(usesThread(axis) | kUsesBlockDim) && !one.value.uses(kUsesBlock)));
  };
  return isIndexed && !storesBlockResult(kernel) && llvm::none_of(kernel.all<Escape>(), showsBlock);
}

/// Whether the threads take turns at the access's elements, in a loop over the block or the grid.
bool stridesOver(const Access &access, int axis) {
  const Expr width = builtIn(Op::BlockDim, axis);
  // Without a test of each thread's index, the loop counts on whole blocks.
  if (!access.context.condition.uses(usesThread(axis)))
    return false;
  return llvm::any_of(access.context.loops, [&](int64_t loop) {
    const Expr iteration = Expr::leaf(Op::Counter, Type::I64, loop);
    const std::array starts{iteration * width, iteration * builtIn(Op::GridDim, axis) * width +
                                                   builtIn(Op::BlockIdx, axis) * width};
    return llvm::any_of(starts, [&](const Expr &start) {
      const Expr left =
          Polynomial::of(replace(offsetOf(access.address), builtIn(Op::ThreadIdx, axis),
                                 Expr::leaf(Op::Unknown, Type::U32, axis) - cast(start, Type::U32)))
              .toExpr();
      return !contains(left, iteration) && !contains(left, width);
    });
  });
}

/// Threads reach global memory only through such loops.
bool stridesByBlockDim(const Kernel &kernel, int axis) {
  bool strides = false, sharesData = false, storesForBlock = false;
  for (const Access &access : accessesIn(Space::Global, kernel))
    if (access.address.uses(usesThread(axis)) ||
        contains(access.address, builtIn(Op::BlockDim, axis))) {
      if (!stridesOver(access, axis))
        return false;
      strides = true;
      sharesData |= contains(access.address, builtIn(Op::GridDim, axis));
    } else {
      storesForBlock |= access.kind == AccessKind::Store && access.address.uses(usesBlock(axis));
    }
  // In a grid-stride loop, another block gets other elements.
  return strides && !(sharesData && storesForBlock);
}

/// The bounds that keep spare threads from the data. Empty if an access has none.
std::vector<Polynomial> boundsOf(const Kernel &kernel, int axis) {
  std::vector<Polynomial> bounds;
  for (const Access &access : accessesIn(Space::Global, kernel)) {
    const std::vector<Guard> guards = guardsIn(access.context.condition, axis);
    if (guards.empty() && access.address.uses(usesThread(axis)) &&
        access.address.uses(usesBlock(axis)))
      return {};
    for (const Guard &guard : guards)
      if (guard.perBlock == Polynomial::of(builtIn(Op::BlockDim, axis)))
        bounds.push_back(guard.bound);
  }
  return bounds;
}

/// Where the loads of a shared array end, and its stores.
struct Reach {
  int64_t loaded = 0, stored = 0;
};

Reach reachOf(const SharedArray &array, Execution &execution) {
  Reach reach;
  for (const Access &access : execution.kernel().accesses()) {
    if (rootOf(access.address) != array.root)
      continue;
    // Any thread may pass a test of its data.
    std::vector<Expr> terms = conjunctsOf(access.context.condition);
    std::erase_if(terms, [](const Expr &term) { return term.uses(kUsesData | kUsesLoad); });
    Access passing = access;
    passing.context.condition = allOf(terms);
    int64_t &end = access.kind == AccessKind::Load ? reach.loaded : reach.stored;
    end = std::max(end, sureRangeOf(execution, passing).value_or(AccessRange()).end);
  }
  return reach;
}

} // namespace

void addScaling(const Kernel &kernel, BlockIndependence &independence) {
  if (isBoundToBlock(kernel) || reducesOneWarp(kernel) || hasHardCodedSize(kernel) ||
      namesThread(kernel))
    return;
  for (int axis = 0; axis < 3; ++axis) {
    AxisIndependence &along = independence.axes[axis];
    if (along.mayChange())
      continue;
    if (stridesByBlockDim(kernel, axis))
      along = {.unproven = Unproven::SameBlocks};
    else if (followsBlockDim(kernel, axis))
      along = {.bounds = boundsOf(kernel, axis), .unproven = Unproven::SameThreads};
  }
}

bool combinesValues(const Kernel &kernel) {
  return kernel.has<WarpOp>() || llvm::any_of(kernel.accesses(), [&](const Access &one) {
           return combinesInBlock(one, kernel);
         });
}

std::optional<int64_t> addedSharedBytes(Execution &now, Execution &other) {
  int64_t added = 0;
  for (const SharedArray &array : now.kernel().sharedArrays) {
    const Reach before = reachOf(array, now), after = reachOf(array, other);
    if (after.loaded - after.stored != before.loaded - before.stored ||
        (!array.isDynamic && after.stored > array.bytes))
      return std::nullopt;
    // All dynamic arrays start at one address.
    if (array.isDynamic && (added == 0 || after.stored - before.stored > added))
      added = after.stored - before.stored;
  }
  return added;
}

} // namespace cudalaunch
