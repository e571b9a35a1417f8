// Where the rules put what they find about one launch.
#pragma once

#include "rules/support/LaunchContext.h"

#include <llvm/Support/FormatVariadic.h>

#include <deque>

namespace cudalaunch {

/// A finding with the things that it accounts for, so that one cause is reported once.
struct PendingFinding {
  enum class Cause : uint8_t {
    /// Its accesses, or something that no other rule tells of.
    Own,
    /// The block or grid is slow.
    SlowShape,
    /// The launch is not the one meant, so that how slow it is no longer matters.
    WrongShape,
    /// The threads do not match the kernel's work, be the block slow or not.
    WrongGrid,
    /// It would be wrong for some other size, which is not worth telling of one that is wrong now.
    Risk,
  };
  Finding finding;
  Cause cause = Cause::Own;
  std::vector<const Access *> accesses = {};
  /// The root of the shared array that it is about, if any.
  std::optional<Expr> array = {};
  /// Whether a later rule's finding of the same severity tells the cause better.
  bool yields = false;

  /// Lists the access, and the calls that lead to it, as part of the cause.
  void relate(const Access &access, std::string message);
  /// Lists them without accounting for the access's cost. With no message, only the calls.
  void point(const Access &access, std::string message = {});
  /// Attaches a fix that changes behaviour, if all its places can be edited.
  void offer(std::string description, std::vector<Edit> edits);
};

class Findings {
public:
  explicit Findings(const LaunchContext &launch) : launch_(launch) {}

  /// For a slow block or grid. A single block, or one chosen for a tiny input, is a note.
  PendingFinding &atBlock(Severity severity, std::string message);
  PendingFinding &atLaunch(Severity severity, PendingFinding::Cause cause, const Launch &launch,
                           std::string message);
  /// For a fault in the kernel's code that this launch brings out.
  PendingFinding &inKernel(Severity severity, const Location &location, const Launch &launch,
                           std::string message);
  PendingFinding &at(Severity severity, Location location, std::string message);

  /// States what was assumed, and makes it a note if it is cheap or hangs on an assumption.
  template <class Cost>
  PendingFinding &atAccess(Severity severity, const AccessCost<Cost> &costly, std::string message) {
    PendingFinding &pending = atAccess(costly.holdsForAnyBlock ? severity : Severity::Note,
                                       *costly.access, costly.guessedSizes, std::move(message));
    pending.finding.cost = costly.cost.excess();
    return pending;
  }

  /// Makes one claim of those from index `first` on: the gravest, with the places of the others.
  void fold(size_t first, const char *message);

  void setRule(std::string_view rule) { rule_ = rule; }
  std::deque<PendingFinding> &entries() { return entries_; }

private:
  PendingFinding &atAccess(Severity severity, const Access &access, const std::string &guessedSizes,
                           std::string message);

  const LaunchContext &launch_;
  std::string_view rule_;
  std::deque<PendingFinding> entries_;
};

/// "8", or "4.5" for an average that is not whole.
std::string figure(double value);
/// "block of 12 threads (2x6)".
std::string describe(const Shape &block);
/// "this load takes 32 sectors a warp where 4 would do, and uses 128 of 1024 bytes moved".
std::string describe(const UncoalescedAccess &uncoalesced);

} // namespace cudalaunch
