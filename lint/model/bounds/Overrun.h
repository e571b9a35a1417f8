// Finds an access that leaves its array, under the sizes that the code shows or under everyday
// ones.
#pragma once

#include "lint/model/bounds/AccessRange.h"
#include "lint/model/bounds/Witness.h"

namespace cudalaunch {

struct Overrun {
  AccessRange range;
  int64_t size = 0;
  /// Empty when the code shows every size.
  Values witness = {};
  /// Whether it happens for every size tried, and all of them also set the array's size.
  bool isInForm = false;
  /// Whether the access reaches as far for every size tried.
  bool ignoresSizes = false;
  /// Whether every block does it that has work for all its threads.
  bool needsOnlyWork = false;
  /// Whether it takes the largest index that a mask or a remainder lets loaded data make.
  bool needsData = false;

  bool isCertain() const { return witness.empty() && !needsData; }
  /// "1024 bytes into an array of 512".
  std::string text() const;
};

/// What some thread surely touches under the values.
std::optional<AccessRange> sureRangeWith(const Instance &launch, const Access &access,
                                         const Values &values);

/// The sizes that the access's reach depends on, with those of the launch and of `size`.
std::vector<Expr> symbolsOfRange(const Instance &launch, const Access &access, const Expr &size);

/// `size` is the array's, in bytes.
std::optional<Overrun> overrunOf(const Instance &launch, const Access &access, const Expr &size);

} // namespace cudalaunch
