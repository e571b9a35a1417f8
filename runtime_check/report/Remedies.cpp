#include "runtime_check/report/Remedies.h"

#include <algorithm>
#include <map>
#include <set>

namespace cudalaunch::check {
namespace {

constexpr int64_t kWarpSize = 32;

/// How many values of threadIdx.x the lanes of a warp have.
int64_t lanesAlongX(const Dim3 &block) { return std::min(block[0], kWarpSize); }

/// Whether the lanes that ran along x now run along another axis.
bool turnsWarps(const Dim3 &before, const Dim3 &after) {
  return lanesAlongX(after) < lanesAlongX(before) && after[1] * after[2] > 1;
}

bool rewriteAnswers(const Finding &finding, const Candidate &rewrite) {
  static const std::map<std::string, std::set<std::string>> kAnswers = {
      {"column-major-access", {"warp-per-row", "interleave", "reorder-index"}},
      {"strided-access", {"warp-per-row", "interleave", "reorder-index"}},
      {"serial-loop", {"warp-per-row", "split-loop", "parallelize-loop"}},
      {"small-grid", {"warp-per-row", "split-loop", "parallelize-loop"}},
      {"global-accumulator", {"keep-in-register", "warp-per-row", "split-loop"}},
      {"atomic-contention", {"reduce-atomics"}},
      {"double-precision-math", {"single-precision"}}};
  const std::string &name = rewrite.kind == "rewrite" ? rewrite.transform : rewrite.kind;
  const auto answers = kAnswers.find(finding.rule);
  return finding.rule.empty() || (!name.empty() && name == finding.transform) ||
         (answers != kAnswers.end() && answers->second.contains(name));
}

} // namespace

bool removesCause(const Finding &finding, const Trial &original, const Row &change) {
  if (change.candidate.isRewrite())
    return rewriteAnswers(finding, change.candidate);
  const std::string &rule = finding.rule;
  const Geometry &before = original.geometry, &after = change.trial.geometry;
  const std::string &kind = change.candidate.kind;
  const bool swaps = kind == "swap-axes", reshapes = !change.candidate.changesKernel();
  const bool isProposed = change.trial.candidate.has_value();
  const bool widens = reshapes && lanesAlongX(after.block) > lanesAlongX(before.block);
  const bool turns = reshapes && turnsWarps(before.block, after.block);

  if (rule == "small-block")
    return reshapes && volume(after.block) > volume(before.block) &&
           volume(after.block) >= kWarpSize;
  if (rule == "partial-warp")
    return reshapes && after.block != before.block && volume(after.block) % kWarpSize == 0;
  if (rule == "narrow-block")
    return swaps || widens;
  if (rule == "column-major-access")
    return swaps || turns;
  // Only the linter knows whether other lanes would touch neighbouring addresses.
  const bool regroups = swaps || (isProposed && (turns || (widens && before.block[1] > 1)));
  if (rule == "strided-access")
    return regroups;
  if (rule == "bank-conflict")
    return kind == "pad-tile" || regroups;
  // A change that did not run has no occupancy.
  if (rule == "low-occupancy")
    return reshapes && (change.time ? change.trial.occupancy > original.occupancy : isProposed);
  // More blocks reach more SMs, and larger ones in a stride loop's grid bring more warps.
  if (rule == "small-grid")
    return kind == "grid" ||
           (reshapes &&
            (volume(after.grid) > volume(before.grid) ||
             (after.grid == before.grid && volume(after.block) > volume(before.block))));
  return rule.empty();
}

} // namespace cudalaunch::check
