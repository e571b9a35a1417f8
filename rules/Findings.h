// Where the rules put what they find about one launch.
#pragma once

#include "lint/model/LaunchModel.h"

#include <llvm/Support/FormatVariadic.h>

#include <deque>

namespace cudalaunch {

/// A finding with the things that it accounts for, so that one cause is reported once.
struct Claim {
  Finding finding;
  bool coversBlock = false;
  std::vector<const Access *> accesses = {};

  /// Lists the access, and the calls that lead to it, as part of the cause.
  void relate(const Access &access, std::string message);
};

class Findings {
public:
  explicit Findings(const LaunchModel &launch) : launch_(launch) {}

  Claim &atBlock(Severity severity, std::string message);

  /// States what was assumed, and makes it a note if it is cheap or hangs on an assumption.
  template <class Cost>
  Claim &atAccess(Severity severity, const Costly<Cost> &costly, std::string message) {
    Claim &claim = atAccess(costly.holdsForAnyBlock ? severity : Severity::Note, *costly.access,
                            costly.guessedSizes, std::move(message));
    claim.finding.cost = costly.cost.excess();
    return claim;
  }

  void setRule(std::string_view rule) { rule_ = rule; }
  std::deque<Claim> &claims() { return claims_; }

private:
  Claim &atAccess(Severity severity, const Access &access, const std::string &guessedSizes,
                  std::string message);
  Claim &add(Severity severity, Location location, std::string message);

  const LaunchModel &launch_;
  std::string_view rule_;
  std::deque<Claim> claims_;
};

/// "8", or "4.5" for an average that is not whole.
std::string figure(double value);
/// "block of 12 threads (2x6)".
std::string describe(const Shape &block);
/// "this load takes 32 sectors a warp where 4 would do, and uses 128 of 1024 bytes moved".
std::string describe(const Costly<Waste> &waste);

} // namespace cudalaunch
