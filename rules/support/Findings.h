// Where the rules put what they find about one launch.
#pragma once

#include "rules/support/LaunchContext.h"

#include <llvm/Support/FormatVariadic.h>

#include <deque>

namespace cudalaunch {

/// What a rule says of a finding. Only triage makes a severity of it.
struct Assessment {
  Impact impact;
  Confidence confidence = Confidence::Likely;
};

inline Impact slowIf(bool isWorthAChange) { return isWorthAChange ? Impact::Slow : Impact::Minor; }
inline Confidence likelyIf(bool holds) { return holds ? Confidence::Likely : Confidence::Possible; }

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
  /// Whether it is about what each block costs, or about its one access. Triage weighs these.
  bool isPerBlock = false, isPerAccess = false;

  /// Lists the access, and the calls that lead to it, as part of the cause.
  void relate(const Access &access, std::string message);
  /// Lists them without accounting for the access's cost. With no message, only the calls.
  void point(const ProgramPoint &access, std::string message = {});
  /// Attaches a fix that changes behaviour, if all its places can be edited.
  void offer(std::string description, std::vector<Edit> edits);
  /// The same, if the edited text then no longer has the finding.
  void offerRemedy(std::string description, std::vector<Edit> edits);
};

class Findings {
public:
  explicit Findings(const LaunchContext &launch) : launch_(launch) {}

  /// For a slow block.
  PendingFinding &atBlock(Assessment assessment, std::string message);
  PendingFinding &atLaunch(Assessment assessment, PendingFinding::Cause cause, const Launch &launch,
                           std::string message);
  /// For a bug in the kernel's code that this launch brings out.
  PendingFinding &inKernel(Assessment assessment, const Location &location, const Launch &launch,
                           std::string message);
  PendingFinding &at(Assessment assessment, Location location, std::string message);

  /// States what was assumed, and is no more confident than the figures are.
  template <class Cost>
  PendingFinding &atAccess(Assessment assessment, const AccessCost<Cost> &costly,
                           std::string message) {
    assessment.confidence = std::min(assessment.confidence, likelyIf(costly.holdsForAnyBlock));
    PendingFinding &pending =
        atAccess(assessment, *costly.access, costly.guessedSizes, std::move(message));
    pending.finding.cost = costly.cost.excess();
    return pending;
  }

  /// Makes one finding of those from index `first` on: the most severe, with the places of the
  /// others.
  void fold(size_t first, const char *message);

  void setRule(std::string_view rule) { rule_ = rule; }
  std::deque<PendingFinding> &entries() { return entries_; }

private:
  PendingFinding &atAccess(Assessment assessment, const Access &access,
                           const std::string &guessedSizes, std::string message);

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
