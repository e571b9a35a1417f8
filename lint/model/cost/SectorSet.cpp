#include "lint/model/cost/SectorSet.h"

#include <bit>

namespace cudalaunch {

int SectorSet::add(const Request &request, int bytes) {
  int lines = 0;
  int64_t lastLine = -1;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    forEachSector(request, lane, bytes, [&](int64_t sector, uint32_t mask) {
      const auto [entry, added] = masks_.try_emplace(sector & (INT64_MAX >> 1));
      entry->second |= mask;
      if (added && std::exchange(lastLine, sector >> 2) != sector >> 2)
        ++lines;
    });
  }
  return lines;
}

template <class Count> double SectorSet::sum(Count count) const {
  double total = 0;
  for (const auto &[sector, mask] : masks_)
    total += count(sector, mask);
  return total;
}

double SectorSet::bytes() const {
  return sum([](int64_t, uint32_t mask) { return std::popcount(mask); });
}

double SectorSet::partialSectors() const {
  return sum([](int64_t, uint32_t mask) { return mask != UINT32_MAX; });
}

double SectorSet::partialLines() const {
  constexpr int kSectors = kLineBytes / kSectorBytes;
  return sum([&](int64_t sector, uint32_t) {
    int touched = 0;
    for (int other = 0; other < kSectors; ++other)
      touched += static_cast<int>(masks_.contains(sector / kSectors * kSectors + other));
    return touched < kSectors ? 1.0 / touched : 0;
  });
}

double SectorSet::runs() const {
  return sum([&](int64_t sector, uint32_t) { return !masks_.contains(sector + 1); });
}

} // namespace cudalaunch
