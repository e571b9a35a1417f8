// Evaluates expressions for all threads of one block.
#pragma once

#include "lint/model/hazards/Sizes.h"
#include "lint/model/warp/LaneArithmetic.h"

#include <deque>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace cudalaunch {

/// Some threads of a block, warp by warp.
using Threads = std::array<LaneMask, kMaxBlockThreads / kWarpSize>;

void forEachLane(LaneMask lanes, auto visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(std::countr_zero(lanes));
}

struct Condition {
  /// Where it is true, where it depends on data, and where either answer rests on a guess.
  Threads holds = {}, unknown = {}, guessed = {};

  LaneMask may(size_t warp) const { return holds[warp] | unknown[warp]; }
  /// Under this or other guesses.
  LaneMask could(size_t warp) const { return may(warp) | guessed[warp]; }
  bool mayHold() const { return holds != Threads() || unknown != Threads(); }
  bool isGuessed() const { return guessed != Threads(); }
  Condition operator&(const Condition &other) const;
};

struct BlockLanes {
  /// A single one serves for all warps.
  llvm::SmallVector<Lanes, 1> warps = {Lanes{.unknown = kAllLanes}};

  const Lanes &operator[](size_t warp) const { return warps[warps.size() == 1 ? 0 : warp]; }
};

/// Keeps the value of each node until a block index or a variable that it follows has changed.
class ThreadValues {
public:
  ThreadValues(const Kernel &kernel, const Shape &block, const Shape &grid, Extents shownGrid,
               Sizes &sizes);

  const Shape block, grid;
  const size_t warps;
  Sizes &sizes;
  /// Roughly how many operations on a whole warp it has taken.
  int64_t work = 0;

  /// Valid until a variable is set.
  const BlockLanes &of(const Expr &value) { return update(nodeFor(value)); }
  Condition test(const Expr &condition);
  /// Where the condition depends on data, it is from now on guessed to hold.
  void assume(const Expr &condition);

  void enterBlock(const std::array<int64_t, 3> &index);
  void setCounter(int64_t loop, int64_t iteration);
  /// For a leaf that a Loop of the kernel names.
  void set(const Expr &variable, BlockLanes value);

private:
  struct Node {
    Expr expr;
    std::array<Node *, 3> operands = {};
    /// One bit for the block, and one for each loop that it follows.
    uint64_t follows = 0;
    int64_t time = -1;
    bool isVariable = false;
    BlockLanes value = {};
  };
  Node &nodeFor(const Expr &value);
  const BlockLanes &update(Node &node);
  void evaluateLeaf(Node &node);
  void evaluateLoad(Node &node);
  void makePlausible(Node &node);
  void markChanged(uint64_t bit) { changed_[std::countr_zero(bit)] = ++clock_; }

  Extents shownGrid_;
  std::deque<Node> nodes_;
  llvm::DenseMap<uint64_t, Node *> byHash_;
  llvm::DenseMap<uint64_t, bool> assumed_;
  std::set<Expr> sharedRoots_;
  std::array<int64_t, 3> index_ = {};
  std::array<int64_t, 64> changed_ = {};
  int64_t clock_ = 0;
};

/// Whether guesses only say that there is work, and pick no threads, on the way to the point.
/// `picking` says what counts as picking.
bool isUniformlyGuessed(ThreadValues &values, const ProgramPoint &point,
                        Uses picking = kUsesThread);

} // namespace cudalaunch
