#include "lint/gpu/Requests.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace cudalaunch {
namespace {

constexpr int kBanks = 32;
constexpr int kBankBytes = 4;

using Numbers = llvm::SmallVector<int64_t, kWarpSize>;

void keepDistinct(Numbers &numbers) {
  if (!llvm::is_sorted(numbers))
    std::ranges::sort(numbers);
  numbers.erase(llvm::unique(numbers), numbers.end());
}

/// Whether each active lane wants the same address as the lane `distance` away.
bool lanesPairUp(const Request &request, int distance) {
  for (int lane = 0; lane < kWarpSize; ++lane)
    if (hasLane(request.active, lane) && hasLane(request.active, lane ^ distance) &&
        request.addresses[lane] != request.addresses[lane ^ distance])
      return false;
  return true;
}

} // namespace

Footprint footprintOf(const Request &request, int bytes) {
  Numbers starts;
  for (int lane = 0; lane < kWarpSize; ++lane)
    if (hasLane(request.active, lane))
      starts.push_back(request.addresses[lane] & (INT64_MAX >> 1));
  keepDistinct(starts);
  Footprint footprint{.addresses = static_cast<int>(starts.size())};
  int64_t covered = -int64_t{kLineBytes};
  const auto newUnits = [&](int64_t start, int64_t end, int64_t unit) {
    return static_cast<int>(ceilDiv(end, unit) - std::max(start / unit, ceilDiv(covered, unit)));
  };
  for (const int64_t start : starts) {
    const int64_t end = start + bytes;
    footprint.sectors += newUnits(start, end, kSectorBytes);
    footprint.lines += newUnits(start, end, kLineBytes);
    footprint.used += end - std::max(start, covered);
    footprint.span = end - starts.front();
    covered = end;
  }
  return footprint;
}

Wavefronts wavefrontsOf(const Request &request, int width, bool isLoad) {
  // A pass delivers 128 bytes, so wide elements go by half or quarter warps. Twice as many lanes
  // fit into a load's pass when neighbours ask for the same element.
  const int words = std::max(width / kBankBytes, 1);
  const bool pairs = isLoad && words > 1 && (lanesPairUp(request, 1) || lanesPairUp(request, 2));
  const int lanesPerPass = kWarpSize / words * (pairs ? 2 : 1);
  Wavefronts total;
  for (int first = 0; first < kWarpSize; first += lanesPerPass) {
    Numbers wanted;
    for (int lane = first; lane < first + lanesPerPass; ++lane)
      for (int word = 0; word < words && hasLane(request.active, lane); ++word)
        wanted.push_back((request.addresses[lane] >> 2) + word);
    keepDistinct(wanted);
    std::array<int, kBanks> perBank = {};
    for (const int64_t word : wanted)
      ++perBank[word & (kBanks - 1)];
    total.actual += *llvm::max_element(perBank);
    total.ideal += wanted.empty() ? 0 : 1;
  }
  return total;
}

} // namespace cudalaunch
