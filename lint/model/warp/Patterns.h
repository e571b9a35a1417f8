// Why an access costs what it does: what its lanes waste, and what walks beside them.
#pragma once

#include "lint/model/warp/Execution.h"

namespace cudalaunch {

/// A lane's own stretch of up to this many bytes is a record, such as R, G and B. More is a row.
constexpr int64_t kRecordBytes = 64;

/// A global access that moves at least twice the bytes it uses.
struct Uncoalescing {
  Traffic traffic;
  /// Bytes from one lane to the next. 0 when neighbours share an element.
  int64_t laneStride = 0;
  /// Bytes of the moved sectors that this access or a neighbouring one uses, as a share.
  double sharedUse = 0;
  /// Another thread axis, or a loop, that moves along the row which a lane is in.
  std::optional<int> walkingAxis = {};
  bool hasWalkingLoop = false;

  int idealSectors() const;
  double excess() const { return traffic.movedBytes / traffic.usedBytes; }
  /// As when a few threads write out a result: wasteful, but little in all.
  bool hasFewLanes() const { return traffic.lanes <= kWarpSize / 4.0; }
};
std::optional<Uncoalescing> uncoalescingOf(const Access &access, Execution &execution);

/// A shared access that needs at least twice its ideal wavefronts.
struct Conflict {
  Wavefronts worst;
  int64_t laneStride = 0;
  /// Whether it vanishes once the compiler merges a short loop's accesses into wide ones.
  bool mayVanish = false;
  /// The fewest bytes after each `laneStride` that end it, if some do.
  std::optional<int64_t> padding = {};

  double excess() const { return 1.0 * worst.actual / worst.ideal; }
};
std::optional<Conflict> conflictOf(const Access &access, Execution &execution);

/// The bytes that a shared array's rows may grow by a multiple of. Where all lanes read along a row
/// together, the compiler loads vectors, as long as the rows stay aligned.
int64_t paddingUnitOf(const Expr &array, Execution &execution);

/// Whether an unknown factor on the lanes' index must be a row length, because another index
/// moves by single elements. Otherwise it may be a stride of 1.
bool indexesRows(const Access &access);

/// Whether the unknown factor on the lanes' index also bounds that index, as in a square matrix.
/// It is then large whenever the launch is.
bool isInSquareMatrix(const Access &access);

/// Whether a load may be a window that slides by a small unknown step, as in a convolution, though
/// it looks like a walk along rows of unknown length.
bool mayBeWindow(const Access &access, const Kernel &kernel);

/// Whether the unknown factor on the lanes' index is named as the channels of a pixel. Those that
/// one thread loops over are mostly too few to make a row.
bool stepsOverChannels(const Access &access);

/// Whether the address holds an unknown size that is used as the step between samples is: it
/// divides a coordinate, and scales others. Such a step is often 1 or 2.
bool hasSamplingStep(const Access &access);

/// Whether the block's next row of threads is far away in memory, while x stays close.
bool splitsOverRows(const Access &access, Execution &execution);

/// Whether only the lanes whose data equals something get there, which are likely few.
bool isSparse(const Access &access);

} // namespace cudalaunch
