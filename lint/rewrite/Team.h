// Gives the work of one thread to a team of them. The team shares the iterations of some loops and
// combines their reductions. All else it computes in every member, and stores in the first.
#pragma once

#include "lint/rewrite/Iterations.h"
#include "lint/rewrite/Partial.h"
#include "lint/rewrite/ThreadIndex.h"

namespace cudalaunch {

struct Team {
  /// A member's number and the team's size: as the kernel writes them, and as values.
  std::string rankText, sizeText;
  Expr rank, size;
  /// The global index of the thread whose work the team does. Nothing if an earlier team has
  /// replaced it.
  std::optional<Expr> index;
  /// The statement that orders the members' accesses. Empty if there is none.
  std::string barrier = {};
  /// The statements that leave the whole in every member. Unset if the team cannot reduce.
  std::function<Editor::Lines(const Partial &, bool isInLoop)> combine = {};
  /// Called for each statement at which the members wait for each other.
  std::function<void(int node)> waitsAt = {};
};

/// All threads of a block of this size.
Team blockTeam(int64_t threads, std::optional<Expr> index, Editor &editor);

/// The loops worth sharing, outermost first. With `alongRows`, an inner loop that walks along a row
/// goes before its outer one. Throws the Refusal of the first loop if there are none.
std::vector<int> loopsToShare(const Source &source, bool alongRows, int within = 0);

/// The places of all loops that touch memory, and of their accesses.
std::vector<Location> placesInLoops(const Source &source);

/// Whether the iterations take some access of the loop from one element to the next.
bool walksAlongRow(const Source &source, int loop);

/// Edits the kernel, apart from its index, and fills in all of the rewrite but its launch.
void shareLoops(const Source &source, const Team &team, llvm::ArrayRef<int> loops, Rewrite &rewrite,
                Editor &editor);

/// Keeps the compiler from giving a thread more registers than a large block has.
void allowBlock(const Source &source, const Shape &block, Editor &editor);

} // namespace cudalaunch
