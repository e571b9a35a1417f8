// Sectors, each with the bytes of it that are touched.
#pragma once

#include "lint/gpu/Requests.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace cudalaunch {

class SectorSet {
public:
  /// Returns how many lines gain a sector.
  int add(const Request &request, int bytes);

  double size() const { return masks_.size(); }
  /// The lowest, of a set that is not empty.
  int64_t first() const { return *llvm::min_element(llvm::make_first_range(masks_)); }
  double bytes() const;
  double partialSectors() const;
  /// Those of which some sectors are not touched.
  double partialLines() const;
  /// Stretches of adjacent sectors.
  double runs() const;

private:
  template <class Count> double sum(Count count) const;

  llvm::SmallDenseMap<int64_t, uint32_t, 64> masks_;
};

} // namespace cudalaunch
