// The numbers between `<<<` and `>>>`.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace cudalaunch::check {

using Dim3 = std::array<int64_t, 3>;
/// A grid or block as far as the source shows it.
using Extents = std::array<std::optional<int64_t>, 3>;

struct Geometry {
  Dim3 grid = {1, 1, 1};
  Dim3 block = {1, 1, 1};
  int64_t sharedBytes = 0;

  auto operator<=>(const Geometry &) const = default;
};

inline int64_t volume(const Dim3 &extents) { return extents[0] * extents[1] * extents[2]; }

inline Dim3 filledIn(const Extents &known, const Dim3 &rest) {
  return {known[0].value_or(rest[0]), known[1].value_or(rest[1]), known[2].value_or(rest[2])};
}

inline bool isKnown(const Extents &extents) { return extents[0] && extents[1] && extents[2]; }

/// As in "256" or "32x8".
inline std::string toText(const Dim3 &extents) {
  std::string text = std::to_string(extents[0]);
  if (extents[1] != 1 || extents[2] != 1)
    text += "x" + std::to_string(extents[1]);
  return extents[2] == 1 ? text : text + "x" + std::to_string(extents[2]);
}

} // namespace cudalaunch::check
