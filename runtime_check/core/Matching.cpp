#include "runtime_check/core/Matching.h"

#include "runtime_check/core/Names.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cudalaunch::check {
namespace {

/// The compiler may give a launch that spans lines any one of them.
constexpr int kLineSlack = 3;

struct Fit {
  int agreeing = 0, disagreeing = 0;

  void add(const std::optional<int64_t> &known, int64_t seen) {
    if (known)
      ++(*known == seen ? agreeing : disagreeing);
  }
};

Fit fitOf(const Site &site, const Sighting &sighting) {
  Fit fit;
  for (size_t axis = 0; axis < 3; ++axis) {
    fit.add(site.block[axis], sighting.geometry.block[axis]);
    fit.add(site.grid[axis], sighting.geometry.grid[axis]);
  }
  fit.add(site.sharedBytes, sighting.geometry.sharedBytes);
  // A kernel that is only like the site's may have fewer arguments to read.
  if (plainName(site.symbol) != plainName(sighting.symbol))
    return fit;
  for (size_t i = 0; i < site.parameters.size(); ++i) {
    const Parameter &parameter = site.parameters[i];
    if (parameter.kind == ParameterKind::Integer && parameter.value)
      if (const std::optional<int64_t> seen = sighting.integer(i, parameter.bytes))
        fit.add(std::llround(*parameter.value), *seen);
  }
  return fit;
}

std::string_view fileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

int distance(const Site &site, const std::vector<SourceLine> &callers) {
  int nearest = kLineSlack + 1;
  for (const SourceLine &caller : callers)
    if (fileName(caller.file) == fileName(site.file))
      nearest = std::min(nearest, std::abs(caller.line - site.line));
  return nearest;
}

void keepLowest(std::vector<int> &indices, const std::function<int(int)> &cost) {
  if (indices.size() < 2)
    return;
  const int lowest = cost(std::ranges::min(indices, {}, cost));
  std::erase_if(indices, [&](int index) { return cost(index) > lowest; });
}

} // namespace

std::vector<int> sitesOfKernel(const std::vector<Site> &sites, const std::string &symbol) {
  const auto like = [&](int i) { return likeness(sites[i].kernel, sites[i].symbol, symbol); };
  std::vector<int> found(sites.size());
  std::iota(found.begin(), found.end(), 0);
  std::erase_if(found, [&](int i) { return like(i) == 0; });
  keepLowest(found, [&](int i) { return -like(i); });
  return found;
}

std::vector<int> matchSites(const std::vector<Site> &sites, std::vector<int> ofKernel,
                            const Sighting &sighting) {
  // Findings are about a block, so it must agree. Sizes may differ from those that were linted.
  const Dim3 &block = sighting.geometry.block;
  std::erase_if(ofKernel, [&](int i) { return filledIn(sites[i].block, block) != block; });
  keepLowest(ofKernel, [&](int i) { return fitOf(sites[i], sighting).disagreeing; });

  const auto sameLine = [&](int a, int b) {
    return sites[a].line == sites[b].line && sites[a].file == sites[b].file;
  };
  if (!std::ranges::all_of(ofKernel, [&](int i) { return sameLine(i, ofKernel.front()); })) {
    const std::vector<SourceLine> callers = sighting.callers();
    keepLowest(ofKernel, [&](int i) { return distance(sites[i], callers); });
  }
  keepLowest(ofKernel, [&](int i) { return -fitOf(sites[i], sighting).agreeing; });

  std::ranges::stable_partition(ofKernel, [&](int i) { return sites[i].wanted; });
  std::vector<int> matched;
  for (const int i : ofKernel)
    if (std::ranges::none_of(matched, [&](int other) { return sameLine(i, other); }))
      matched.push_back(i);
  return matched;
}

} // namespace cudalaunch::check
