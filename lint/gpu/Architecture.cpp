#include "lint/gpu/Architecture.h"

#include <algorithm>

namespace cudalaunch {

std::span<const Architecture> allArchitectures() {
  // CUDA 13 renamed 10.1 to 11.0.
  static constexpr auto kArchitectures = std::to_array<Architecture>({
      {50, 64, 32, 2048},   {52, 96, 32, 2048},   {53, 64, 32, 2048, 32768},
      {60, 64, 32, 2048},   {61, 96, 32, 2048},   {62, 64, 32, 2048, 32768},
      {70, 96, 32, 2048},   {72, 96, 32, 2048},   {75, 64, 16, 1024},
      {80, 164, 32, 2048},  {86, 100, 16, 1536},  {87, 164, 16, 1536},
      {88, 100, 16, 1536},  {89, 100, 24, 1536},  {90, 228, 32, 2048},
      {100, 228, 32, 2048}, {101, 228, 24, 1536}, {103, 228, 32, 2048},
      {110, 228, 24, 1536}, {120, 100, 24, 1536}, {121, 100, 24, 1536},
  });
  return kArchitectures;
}

const Architecture *findArchitecture(int version) {
  const auto found = std::ranges::find(allArchitectures(), version, &Architecture::version);
  return found == allArchitectures().end() ? nullptr : &*found;
}

} // namespace cudalaunch
