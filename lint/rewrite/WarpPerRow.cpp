// A thread that loops along a row hands it to the lanes of a warp.
#include "lint/rewrite/Team.h"

#include <llvm/Support/FormatVariadic.h>
#include <numeric>

namespace cudalaunch {
namespace {

/// The new grid has as many teams as the old one had threads.
Relaunch relaunchFor(const Shape &block, int64_t lanes) {
  constexpr int64_t kWarpsPerBlock = 8;
  if (block.x % kWarpSize == 0)
    return {.factor = lanes};
  const int64_t rows = block.threads() == block.x ? std::gcd(block.x, kWarpsPerBlock) : 1;
  return {Shape{rows * kWarpSize, block.y, block.z}, block.x / rows};
}

void plan(const Source &source, int64_t lanes, Rewrite &rewrite, Editor &editor) {
  const std::vector<int> loops = loopsToShare(source, true);
  rewrite.relaunch = relaunchFor(source.block, lanes);
  if (rewrite.relaunch.block)
    allowBlock(source, *rewrite.relaunch.block, editor);
  const std::string size = std::to_string(lanes), lane = editor.freshName({"lane", "laneId"}),
                    offset = editor.freshName({"offset", "distance"});
  const std::string mask = lanes == kWarpSize ? "0xffffffff" : editor.freshName({"mask", "lanes"});
  const Expr width = Expr::constant(lanes, Type::U32);
  std::set<int> waits;
  const Team team{.rankText = lane,
                  .sizeText = size,
                  .rank = binary(Op::Rem, builtInX(Op::ThreadIdx), width),
                  .size = width,
                  .index = binary(Op::Div,
                                  cast(builtInX(Op::BlockIdx), Type::I64) * builtInX(Op::BlockDim) +
                                      builtInX(Op::ThreadIdx),
                                  width),
                  .barrier = lanes == kWarpSize ? "__syncwarp();" : "__syncwarp(" + mask + ");",
                  .combine = [&](const Partial &partial,
                                 bool) { return partial.shuffled(mask, lanes, offset); },
                  .waitsAt = [&](int node) { waits.insert(node); }};
  reindex(source, {"threadIdx.x / " + size, "blockDim.x / " + size}, editor);
  shareLoops(source, team, loops, rewrite, editor);

  for (const int body : source.within(0)) {
    const auto isInBody = [&](int node) {
      return &source.functionAt(source[node].range.begin) ==
             &source.functionAt(source[body].range.begin);
    };
    if ((body != 0 && source[body].role != SourceNode::Role::Callee) ||
        !editor.mentions(body, lane))
      continue;
    Editor::Lines lines{llvm::formatv("const int {0} = threadIdx.x % {1};", lane, lanes)};
    if (lanes < kWarpSize && llvm::any_of(waits, isInBody))
      lines.push_back(llvm::formatv("const unsigned {0} = {1:x}u << (threadIdx.x & {2});", mask,
                                    (1U << lanes) - 1, kWarpSize - lanes));
    editor.addAtStart(body, lines);
  }
}

} // namespace

void proposeWarpPerRow(const Source &source, std::vector<Rewrite> &rewrites) {
  constexpr int64_t kFewLanes = 8;
  if (placesInLoops(source).empty() || (source.launch.grid[0].is(1) && source.block.x == 1) ||
      llvm::none_of(source.within(0), [&](int node) { return walksAlongRow(source, node); }))
    return;
  for (const int64_t lanes : {int64_t{kWarpSize}, kFewLanes})
    if (lanes == kWarpSize || source.block.x % kWarpSize == 0)
      attempt(source,
              {"warp-per-row", Rewrite::Remedy::Both,
               lanes == kWarpSize ? "a warp for each row" : "8 lanes for each row",
               placesInLoops(source)},
              rewrites,
              [&](Rewrite &rewrite, Editor &editor) { plan(source, lanes, rewrite, editor); });
}

} // namespace cudalaunch
