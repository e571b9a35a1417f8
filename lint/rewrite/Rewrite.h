// A change to how a kernel maps its work to threads. To add one: its file here, and a line in
// Rewrite.cpp. docs/rewrites.md describes each.
#pragma once

#include "lint/model/cost/ConcreteLaunch.h"
#include "lint/report/Report.h"
#include "lint/rewrite/Source.h"

namespace cudalaunch {

/// How a launch follows its kernel. Along y and z the grid stays.
struct Relaunch {
  /// Nothing if the block stays.
  std::optional<Shape> block = {};
  /// What grid.x is multiplied by.
  int64_t factor = 1;
  /// If not 0, `factor` is the old block's x over this.
  int64_t divisor = 0;
  /// If not 0, the new grid.x.
  int64_t blocks = 0;

  bool changesNothing() const { return !block && factor == 1 && blocks == 0; }
  Shape gridFor(Shape grid) const {
    grid.x = blocks > 0 ? blocks : grid.x * factor;
    return grid;
  }
};

struct Rewrite {
  /// What a launch must lack for it to pay.
  enum class Remedy : uint8_t { Coalescing, MoreThreads, Both, Other };

  const char *transform = "";
  Remedy remedy = Remedy::Other;
  /// Such as "a warp for each row". It tells the variants of a transform apart.
  std::string description = {};
  /// The loops and accesses whose cost it takes away.
  std::vector<Location> places = {};
  /// Why it would change the result. Such a rewrite has nothing below.
  std::string refusal = {};

  Relaunch relaunch = {};
  /// The rewritten kernel's accesses and loops, for the cost model.
  std::function<Kernel(const ConcreteLaunch &)> model = {};
  /// What must hold, and is not proven.
  std::vector<std::string> conditions = {};
  bool reordersFloats = false;
  /// Whether a launch that does not follow, or has another shape, would go wrong.
  bool dependsOnLaunch = true;
  /// Those of the kernel, or else why there are none.
  std::vector<Edit> edits = {};
  std::string obstacle = {};

  /// Adds a change to the kernel that `model` gives so far.
  void extendModel(std::function<void(Kernel &, const ConcreteLaunch &)> change);
};

/// Thrown by a transform whose precondition fails.
struct Refusal : std::runtime_error {
  using runtime_error::runtime_error;
};

class Editor;

/// Adds the rewrite once `plan` has filled it in and edited the kernel, or else with its refusal.
/// One that only moves accesses is also added together with a reduction of the kernel's atomics.
void attempt(const Source &source, Rewrite rewrite, std::vector<Rewrite> &rewrites,
             llvm::function_ref<void(Rewrite &, Editor &)> plan);

/// Each adds its variants, if the kernel has what it is made for.
using Proposer = void(const Source &, std::vector<Rewrite> &);
Proposer proposeWarpPerRow, proposeSplitLoop, proposeParallelLoop, proposeInterleaving,
    proposeIndexOrder, proposeAtomicReduction, proposeRegister;

/// For a kernel with an outline, under a launch whose block is known. With a description, it may
/// leave out the others.
std::vector<Rewrite> rewritesOf(const Kernel &kernel, const Launch &launch, const Shape &block,
                                llvm::StringRef wanted = {});

} // namespace cudalaunch
