// The loop of one thread, or of one block, becomes a grid-stride loop.
#include "lint/facts/Substitution.h"
#include "lint/rewrite/Team.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

using Role = SourceNode::Role;

constexpr const char *kIndex = "blockIdx.x * blockDim.x + threadIdx.x",
                     *kCount = "gridDim.x * blockDim.x";
/// A grid that follows the count would be empty when that is 0.
constexpr int64_t kBlocks = 1024, kThreads = 256;

Expr zero() { return Expr::constant(0, Type::U32); }

void dropIndices(const Source &source, Editor &editor) {
  // Tests such as `threadIdx.x == 0` are left from when it had more threads.
  for (const IndexMention &mention : source.outline.mentions) {
    const Op op = mention.index.op();
    const int parent = source[mention.node].parent;
    if (mention.index.value() != 0 || editor.isRemoved(mention.node))
      continue;
    if (source[parent].kind == SourceNode::Kind::If && source[mention.node].role == Role::Test &&
        source[mention.node].reads.empty())
      editor.giveUp(llvm::formatv("line {0} tests which thread runs", source.lineOf(parent)));
    editor.replace(mention.range, op == Op::ThreadIdx || op == Op::BlockIdx ? "0" : "1");
  }
}

void planForThread(const Source &source, Rewrite &rewrite, Editor &editor) {
  dropIndices(source, editor);
  shareLoops(source, {kIndex, kCount, globalIndex(), threadCount(), zero()},
             loopsToShare(source, false), rewrite, editor);
}

/// The blocks share the outer loop, and the threads of each the loops inside it.
void planForNest(const Source &source, Rewrite &rewrite, Editor &editor) {
  const int outer = loopsToShare(source, false).front();
  const std::vector<int> inner = loopsToShare(source, true, source.childOf(outer, Role::Body));
  for (const Access *access : source.accessesWithin(0))
    if (access->kind != AccessKind::Load && !source.isWithin(source.nodeOf(*access), outer))
      throw Refusal(llvm::formatv("line {0} stores outside the loops", access->location.line));
  dropIndices(source, editor);
  shareLoops(source,
             {"blockIdx.x", "gridDim.x", builtInX(Op::BlockIdx), builtInX(Op::GridDim), zero()},
             outer, rewrite, editor);
  shareLoops(source, blockTeam(kThreads, std::nullopt, editor), inner, rewrite, editor);
}

/// Whether the loop starts at the thread's index and steps by the size of the block.
bool stridesOverBlock(const Source &source, int node) {
  const int start = source.startOf(node), step = source.childOf(node, Role::Step);
  if (!source.loopAt(node) || start == kAbsent || step == kAbsent || source[step].op != "+=")
    return false;
  Substitution oneBlock(
      {{builtInX(Op::BlockIdx), zero()}, {builtInX(Op::GridDim), Expr::constant(1, Type::U32)}});
  const auto is = [&](int part, Op index) {
    const std::optional<Expr> value = source.valueOf(source[part].value);
    return value && isSameUnderBlock(source, oneBlock(*value), builtInX(index));
  };
  return is(start, Op::ThreadIdx) && is(step, Op::BlockDim);
}

void planForBlock(const Source &source, const std::vector<int> &loops, Rewrite &rewrite,
                  Editor &editor) {
  // The kernel as one thread would run it, whose iterations are the old threads'.
  Kernel serial = source.kernel;
  const Expr thread = builtInX(Op::ThreadIdx), width = Expr::constant(source.block.x, Type::U32);
  Substitution oneBlock({{builtInX(Op::BlockIdx), zero()},
                         {builtInX(Op::GridDim), Expr::constant(1, Type::U32)},
                         {builtInX(Op::BlockDim), width}});
  forEachExpr(serial, [&](Expr &value) {
    oneBlock.apply(value);
    for (const int node : loops)
      if (const Expr counter = Expr::leaf(Op::Counter, Type::I64, source.loopAt(node)->id);
          contains(value, counter))
        value =
            Substitution({{counter, Expr::constant(0)}, {thread, cast(counter, Type::U32)}})(value);
  });
  const Source whole(serial, Launch(), Shape{1});
  for (const int node : loops) {
    if (!independentLoop(whole, node).reductions.empty())
      throw Refusal(llvm::formatv("the loop on line {0} has a reduction", source.lineOf(node)));
    for (const int other : loops)
      for (const Access *a : whole.accessesWithin(node))
        for (const Access *b : whole.accessesWithin(other))
          if (conflict(*a, *b) &&
              !staysInIteration(whole.kernel, *a, *whole.loopAt(node), *b, *whole.loopAt(other)))
            throw Refusal(
                llvm::formatv("line {0} must wait for other iterations", b->location.line));
    if (!source.loopAt(node)->point.context.loops.empty())
      throw Refusal(llvm::formatv("the loop on line {0} lies in another", source.lineOf(node)));
    editor.replace(source[source.startOf(node)].value, kIndex);
    editor.replace(source[source.childOf(node, Role::Step)].value, kCount);
  }
  // All else must neither store nor see the thread.
  std::set<int> indices;
  for (const int node : source.within(0)) {
    const SourceNode &statement = source[node];
    const bool isHead = llvm::any_of(loops, [&](int loop) {
      return node == source.startOf(loop) || node == source.childOf(loop, Role::Step);
    });
    if (isHead || (llvm::none_of(source.outline.mentions,
                                 [&](const IndexMention &one) {
                                   return one.node == node && one.index.value() == 0;
                                 }) &&
                   llvm::none_of(statement.reads, [&](int one) { return indices.contains(one); })))
      continue;
    if (statement.op != "=" || statement.subject == kAbsent || !source.accessesWithin(node).empty())
      throw Refusal(llvm::formatv("line {0} depends on the block", source.lineOf(node)));
    indices.insert(statement.subject);
  }
  for (const Access *access : source.accessesWithin(0))
    if (access->kind != AccessKind::Load && llvm::none_of(loops, [&](int loop) {
          return source.isWithin(source.nodeOf(*access), loop);
        }))
      throw Refusal(llvm::formatv("each thread stores on line {0}", access->location.line));
  requireDistinctArrays(source, source.accessesWithin(0), rewrite);
  const auto ids = llvm::map_to_vector(loops, [&](int node) { return source.loopAt(node)->id; });
  rewrite.model = [ids](const ConcreteLaunch &launch) {
    Values values{{builtInX(Op::BlockIdx), zero()},
                  {builtInX(Op::GridDim), Expr::constant(1, Type::U32)},
                  {builtInX(Op::BlockDim), Expr::constant(launch.block.x, Type::U32)},
                  {builtInX(Op::ThreadIdx), globalIndex()}};
    for (const int64_t id : ids) {
      const Expr counter = Expr::leaf(Op::Counter, Type::I64, id);
      values.emplace_back(counter, counter * Expr::constant(kBlocks * kThreads / launch.block.x));
    }
    Kernel kernel = launch.kernel;
    Substitution substitution(values);
    forEachExpr(kernel, [&](Expr &value) { substitution.apply(value); });
    return kernel;
  };
}

} // namespace

void proposeParallelLoop(const Source &source, std::vector<Rewrite> &rewrites) {
  if (!source.launch.grid[0].is(1) || source.block.threads() != source.block.x)
    return;
  Rewrite proposal{"parallelize-loop", Rewrite::Remedy::MoreThreads, "a grid-stride loop",
                   placesInLoops(source)};
  std::vector<int> strided;
  for (const int node : source.within(0))
    if (stridesOverBlock(source, node))
      proposal.places.push_back(source.loopAt(strided.emplace_back(node))->point.location);
  if (proposal.places.empty() || (strided.empty() && source.block.x != 1))
    return;
  const auto propose = [&](const auto &plan) {
    attempt(source, proposal, rewrites, [&](Rewrite &rewrite, Editor &editor) {
      rewrite.relaunch = {.block = Shape{kThreads}, .blocks = kBlocks};
      allowBlock(source, Shape{kThreads}, editor);
      plan(source, rewrite, editor);
      rewrite.conditions.emplace_back("its counter stays 2^22 short of overflowing");
    });
  };
  if (source.block.x != 1 || (!strided.empty() && !source.outline.mentions.empty()))
    return propose([&](const Source &, Rewrite &rewrite, Editor &editor) {
      planForBlock(source, strided, rewrite, editor);
    });
  propose(planForThread);
  proposal.description = "blocks for the outer loop and threads for the inner";
  if (llvm::any_of(source.kernel.loops,
                   [](const Loop &loop) { return !loop.point.context.loops.empty(); }))
    propose(planForNest);
}

} // namespace cudalaunch
