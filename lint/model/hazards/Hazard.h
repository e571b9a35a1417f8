// What can go wrong between the threads of a launch, with the threads that show it.
#pragma once

#include "lint/facts/Kernel.h"
#include "lint/gpu/Shape.h"

#include <llvm/ADT/SmallVector.h>

namespace cudalaunch {

/// One thread at one operation.
struct Participant {
  const ProgramPoint *point = nullptr;
  /// Null for an operation that is no access.
  const Access *access = nullptr;
  std::array<int64_t, 3> block = {};
  /// Its rank in the block.
  int thread = 0;
  /// Of the loops around the operation, outermost first.
  llvm::SmallVector<int64_t, 4> iterations = {};

  bool operator==(const Participant &) const = default;
};

struct Hazard {
  enum class Kind : uint8_t {
    /// Nothing orders the two accesses, of which `first` comes first in the program.
    Race,
    /// The same, and only between lanes of one warp.
    WarpRace,
    /// `second` updates an element that loaded data picks, of too few for each thread to have one.
    Collision,
    /// Two collectives work in the same storage.
    StorageReuse,
    /// The thread `second` gets to the barrier, and the thread `first` does not.
    DivergentBarrier,
    /// The same for a lane that the mask of a warp's operation names.
    AbsentLane,
    /// The lane `second` calls with a mask that leaves it out.
    UnnamedLane,
    /// `second` takes a value from the lane `first`, which has exited.
    ExitedLane,
    /// `second` loads what no thread has stored, and `first` writes the result to global memory.
    Uninitialized,
  };
  Kind kind = Kind::Race;
  Participant first = {}, second = {};
  /// The root of the array, and the bytes into it. For a Collision, how many elements there are.
  Expr array = {};
  int64_t offset = 0;
  /// The function that is called, if that is the operation.
  std::string name = {};
  /// False if it takes a size or a block that the code may rule out.
  bool isLikely = true;
  /// Whether the threads part ways on loaded data.
  bool isByData = false;
  /// For a race: before which statement a barrier may go, and the others that it would end.
  const Statement *remedy = nullptr;
  std::vector<const Access *> others = {};
  Shape shape = {};
  /// What was assumed, as in "n = 1101".
  std::string assumptions = {};
};

} // namespace cudalaunch
