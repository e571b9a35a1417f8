// Few threads with long loops: more threads share each loop, and combine through shared memory.
#include "lint/rewrite/Team.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

using Kind = SourceNode::Kind;
using Role = SourceNode::Role;

constexpr const char *kBarrier = "__syncthreads();";

/// The threads of a block have different columns, so each must get to a barrier or return.
void clearWayTo(const Source &source, int node, std::set<int> &guards) {
  bool isGuarded = false;
  for (int inner = node; inner != 0; inner = source[inner].parent) {
    const int outer = source[inner].parent;
    const llvm::StringRef text = source.textOf(source[outer].range);
    bool isClear = source[outer].kind == Kind::Block;
    if (source[inner].role == Role::Callee)
      isClear = !isGuarded && !text.contains('?') && !text.contains("&&") && !text.contains("||") &&
                llvm::none_of(source.within(inner), [&](int one) {
                  return one < node && source[one].kind == Kind::Return;
                });
    if (source[outer].kind == Kind::If) {
      isClear = source[inner].role == Role::Body && source[outer].end == source[0].end &&
                source.childOf(outer, Role::Else) == kAbsent;
      isGuarded = true;
      guards.insert(outer);
    }
    if (!isClear && source[outer].kind != Kind::Declarations)
      throw Refusal(llvm::formatv("not every thread of a block would get to a barrier on line {0}",
                                  source.lineOf(node)));
  }
}

/// The lanes keep their columns, and the rows of the block share the loop.
void planColumns(const Source &source, int64_t parts, Rewrite &rewrite, Editor &editor) {
  constexpr int kMaxArrays = 5;
  const Shape block{kWarpSize, parts};
  const std::vector<int> loops = loopsToShare(source, false);
  rewrite.relaunch = {block, source.block.x / kWarpSize, kWarpSize};
  allowBlock(source, block, editor);
  const std::string part = editor.freshName({"part", "slice"});
  std::set<int> guards;
  int arrays = 0;
  const auto combine = [&](const Partial &partial, bool) -> Editor::Lines {
    if (++arrays > kMaxArrays)
      throw Refusal("its reductions would not fit in shared memory");
    const std::string array = editor.freshName({partial.name + "Parts"});
    return {llvm::formatv("__shared__ {0} {1}[{2}][32];", partial.typeText, array, parts),
            llvm::formatv("{0}[threadIdx.y][threadIdx.x] = {1};", array, partial.name),
            kBarrier,
            llvm::formatv("{0} = {1}[0][threadIdx.x];", partial.name, array),
            llvm::formatv("for (int {0} = 1; {0} < {1}; ++{0})", part, parts),
            "\t" + partial.fold(llvm::formatv("{0}[{1}][threadIdx.x]", array, part))};
  };
  reindex(source, {"threadIdx.x", "blockDim.x"}, editor);
  shareLoops(source,
             {"threadIdx.y", std::to_string(parts), Expr::leaf(Op::ThreadIdx, Type::U32, 1),
              Expr::constant(parts), globalIndex(), kBarrier, combine,
              [&](int node) { clearWayTo(source, node, guards); }},
             loops, rewrite, editor);
  for (const int guard : guards)
    editor.unwrap(guard, true);
}

/// A whole block takes the work of one thread.
void planRows(const Source &source, int64_t threads, Rewrite &rewrite, Editor &editor) {
  const Shape block{threads};
  const std::vector<int> loops = loopsToShare(source, true);
  rewrite.relaunch = {block, source.block.x, 1};
  allowBlock(source, block, editor);
  reindex(source, {"0", "1"}, editor);
  shareLoops(source, blockTeam(threads, builtInX(Op::BlockIdx), editor), loops, rewrite, editor);
}

} // namespace

void proposeSplitLoop(const Source &source, std::vector<Rewrite> &rewrites) {
  const std::vector<Location> places = placesInLoops(source);
  if (places.empty() || source.block.threads() != source.block.x)
    return;
  if (source.block.x % kWarpSize == 0 &&
      llvm::none_of(source.outline.mentions, [](const IndexMention &one) {
        return one.index.value() == 1 && one.index.op() != Op::BlockIdx;
      }))
    for (const int64_t parts : {32, 8})
      attempt(source,
              {"split-loop", Rewrite::Remedy::MoreThreads,
               llvm::formatv("{0} threads for each loop", parts), places},
              rewrites, [&](Rewrite &rewrite, Editor &editor) {
                planColumns(source, parts, rewrite, editor);
              });
  for (const int64_t threads : {256, 1024})
    attempt(source,
            {"split-loop", Rewrite::Remedy::MoreThreads,
             llvm::formatv("a block of {0} for each loop", threads), places},
            rewrites,
            [&](Rewrite &rewrite, Editor &editor) { planRows(source, threads, rewrite, editor); });
}

} // namespace cudalaunch
