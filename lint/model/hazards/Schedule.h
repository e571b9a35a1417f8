// The operations of a kernel that bear on hazards, nested as its loops are.
#pragma once

#include "lint/model/launch/Binding.h"

namespace cudalaunch {

/// Memory in which offsets can be compared. All dynamic shared arrays are one, and so are two
/// parameters that are handed the same pointer.
struct Region {
  Expr root;
  /// Null in global memory.
  const SharedArray *shared = nullptr;
  /// Every access to it is made of whole pieces of so many bytes.
  int granule = 16;
  bool isWritten = false;
};

/// An access, or one arm of an access through `?:`.
struct RegionAccess {
  const Access *access = nullptr;
  /// None for a write to global memory of which only the value matters.
  std::optional<size_t> region = {};
  Expr condition = {}, offset = {};
  /// Whether it stores where it has just loaded.
  bool isUpdate = false;
  /// Whether it loads what an atomic then updates, as a compare-and-swap loop does.
  bool isPeek = false;
  /// Whether its index is clamped, so that spare threads load what they then drop.
  bool isClamped = false;
  /// The offset within a row of a shared array, if an open size may take it past the row.
  std::optional<Expr> guessedColumn = {};
};

struct Exit {};
struct Step;

struct Nest {
  const Loop *loop = nullptr;
  std::vector<Step> body;
  /// Of its body, and of the loops in that.
  bool synchronizes = false, storesShared = false;
  /// Whether a variable is multiplied or divided, so that its iterations are few.
  bool isGeometric = false;
};

struct Step {
  const ProgramPoint *point = nullptr;
  std::variant<RegionAccess, const Barrier *, const WarpOp *, const Collective *, const Effect *,
               const Statement *, Exit, Nest>
      what;
};

struct Schedule {
  std::vector<Region> regions;
  std::vector<Step> steps;
  /// Whether threads may wait for each other through memory, and whether blocks may.
  bool hasSpinLoop = false, ordersBlocks = false;
  /// Whether blocks draw tickets, as when the last one to finish does the rest.
  bool mayElectBlock = false;
  /// Whether what the threads of a block do together follows its index.
  bool followsBlock = false;
  /// Whether a group whose type does not tell may be a tile of one warp.
  bool hasTiles = false;

  bool hasRegion(Space space) const {
    return llvm::any_of(regions, [&](const Region &one) {
      return one.isWritten && (one.shared != nullptr) == (space == Space::Shared);
    });
  }
};

/// It points into the launch.
Schedule scheduleOf(const Instance &launch);

/// Whether all threads of the block may wait for each other in it.
bool maySynchronizeBlock(const Collective &collective);

} // namespace cudalaunch
