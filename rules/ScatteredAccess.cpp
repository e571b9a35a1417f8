#include "lint/model/cost/LoadedAddresses.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// By how much a recorded time must exceed the prediction for the harmless case.
constexpr double kLongerRows = 1.1, kLongerSearch = 2;

std::string describe(const LoadedAddresses &loaded, std::optional<double> excess) {
  const std::string evidence =
      excess ? llvm::formatv("the recorded launch takes {0:F1}x as long as ", *excess).str() : "";
  if (loaded.kind == LoadedAddresses::Kind::Rows)
    return "each lane walks along its own row from a loaded start, so adjacent lanes are a row "
           "apart; " +
           (excess ? llvm::formatv("{0}rows of {1} elements would, so ", evidence, kShortRow).str()
                   : "if the rows have 16 elements or more, ") +
           "let 8 lanes share each row";
  return "each lane's key takes it its own way through this search, so the last iterations move a "
         "sector for each lane; " +
         (excess ? evidence + "one with keys in order would, so " : "if the array is large, ") +
         "sort the keys, or keep them sorted";
}

} // namespace

void checkScatteredAccess(const LaunchContext &launch, Findings &findings) {
  Execution &execution = launch.traffic().execution(launch.traffic().shape());
  for (const LoadedAddresses &loaded : findLoadedAddresses(launch.kernel(), execution)) {
    const std::optional<double> &recorded = launch.configuration.recordedMicroseconds;
    const std::optional<double> harmless =
        recorded ? harmlessMicrosecondsOf(loaded, launch, launch.cost()) : std::nullopt;
    const std::optional<double> excess =
        recorded && harmless ? std::optional(*recorded / *harmless) : std::nullopt;
    if (excess &&
        *excess < (loaded.kind == LoadedAddresses::Kind::Rows ? kLongerRows : kLongerSearch))
      continue;
    const Access &first = *loaded.accesses.front();
    PendingFinding &pending = findings.at({Impact::Slow, likelyIf(excess && !isSparse(first))},
                                          first.location, describe(loaded, excess));
    pending.point(first);
    for (const Access *other : llvm::drop_begin(loaded.accesses))
      pending.point(*other, "this access too");
  }
}

} // namespace cudalaunch
