#include "runtime_check/report/HeatMap.h"

#include "runtime_check/core/Support.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace cudalaunch::check {
namespace {

constexpr size_t kMostColumns = 12;

HeatCell cellOf(const Row &row, bool best, double fastest) {
  const Trial &trial = row.trial;
  if (trial.origin == Origin::Program)
    return {"[1.00]", 0};
  if (trial.status != Status::Timed)
    return {trial.status == Status::Crashed ? "crash"
            : trial.status == Status::Hung  ? "hang"
                                            : "-"};
  if (trial.output == Output::Differs)
    return {"diff"};
  const double speedup = row.speedup->value;
  return {format("%s%.2f", best ? "*" : "", speedup),
          std::clamp(std::log(speedup) / std::log(speedup < 1 ? 4 : fastest), -1.0, 1.0)};
}

} // namespace

std::vector<HeatMap> heatMapsOf(const LaunchResult &launch) {
  // Noise around 1 must not look like a gain.
  const double fastest =
      std::max(1.5, launch.best ? launch.rows[*launch.best].speedup->value : 1.0);
  std::map<Dim3, HeatCell> cells;
  std::array<std::set<int64_t>, 3> extents;
  for (size_t i = 0; i < launch.rows.size(); ++i) {
    const Row &row = launch.rows[i];
    // Thousands of cells fit no screen.
    const bool isBetween = row.trial.origin == Origin::FullSweep && launch.best != i;
    if (row.candidate.kind != "block" || row.trial.origin == Origin::Rebuilt || isBetween)
      continue;
    const Dim3 &block = row.trial.geometry.block;
    cells.emplace(block, cellOf(row, launch.best == i, fastest));
    for (size_t axis = 0; axis < 3; ++axis)
      extents[axis].insert(block[axis]);
  }

  std::vector<HeatMap> maps;
  const std::vector<int64_t> xs(extents[0].begin(), extents[0].end());
  const size_t width = extents[1].size() == 1 ? kMostColumns : xs.size();
  for (const int64_t z : extents[2])
    for (size_t first = 0; first < xs.size(); first += width) {
      const std::vector<int64_t> columns(&xs[first],
                                         &xs[first] + std::min(width, xs.size() - first));
      HeatMap map = {{{extents[2].size() > 1 ? "z=" + std::to_string(z) : "y\\x"}}};
      for (const int64_t x : columns)
        map[0].push_back({std::to_string(x)});
      for (const int64_t y : extents[1]) {
        std::vector<HeatCell> line = {{std::to_string(y)}};
        for (const int64_t x : columns)
          line.push_back(cells[{x, y, z}]);
        while (line.back().text.empty())
          line.pop_back();
        if (line.size() > 1)
          map.push_back(std::move(line));
      }
      maps.push_back(std::move(map));
    }
  return maps;
}

std::array<int, 3> colorOf(double heat) {
  std::array<int, 3> color = heat < 0 ? std::array{240, 150, 70} : std::array{90, 165, 240};
  for (int &channel : color)
    channel = int(std::lround(250 + (channel - 250) * std::abs(heat)));
  return color;
}

} // namespace cudalaunch::check
