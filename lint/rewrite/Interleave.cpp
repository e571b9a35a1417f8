// Threads that each take a contiguous chunk take turns instead, so that neighbouring lanes touch
// neighbouring elements.
#include "lint/facts/Substitution.h"
#include "lint/model/launch/Guards.h"
#include "lint/rewrite/Iterations.h"
#include "lint/rewrite/Liveness.h"
#include "lint/rewrite/ThreadIndex.h"

#include <bit>
#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

using Kind = SourceNode::Kind;
using Role = SourceNode::Role;

constexpr Uses kUsesIndex = usesThread(0) | usesBlock(0);

/// Whether a choice takes the lesser of its two values.
bool takesLesser(const Expr &choice) {
  const std::optional<Polynomial> test = differenceOf(choice[0]);
  const std::optional<int64_t> slack =
      test ? (*test - (Polynomial::of(choice[1]) - Polynomial::of(choice[2]))).known()
           : std::nullopt;
  return slack == 0 || slack == -1;
}

/// The values of which this one is the least.
std::vector<Expr> boundsIn(const Expr &value) {
  const Expr plain = withoutCasts(value);
  if (plain.op() != Op::Min && (plain.op() != Op::Select || !takesLesser(plain)))
    return {plain};
  std::vector<Expr> bounds = boundsIn(plain.operands().rbegin()[1]);
  llvm::append_range(bounds, boundsIn(plain.operands().back()));
  return bounds;
}

/// Each `p` for which the condition asks that `p < 0`. Nothing if it asks more.
std::optional<std::vector<Polynomial>> negativesIn(const Expr &condition) {
  std::vector<Polynomial> negatives;
  for (const Expr &term : conjunctsOf(condition)) {
    const bool isNegated = term.op() == Op::Not;
    const Expr &test = isNegated ? term[0] : term;
    const std::optional<Polynomial> difference = differenceOf(term);
    if (!difference)
      return std::nullopt;
    const Expr &limit = test[isNegated ? 0 : 1];
    for (const Expr &bound : boundsIn(limit))
      negatives.push_back(*difference + Polynomial::of(limit) - Polynomial::of(bound));
  }
  return negatives;
}

class Interleaving {
public:
  Interleaving(const Source &source, int node, Polynomial chunk, Editor &editor)
      : source_(source), node_(node), chunk_(std::move(chunk)), editor_(editor) {}

  void run(Rewrite &rewrite) {
    counted_ = independentLoop(source_, node_, {}, true);
    if (!counted_.loop->point.context.loops.empty() ||
        &source_.functionAt(source_[node_].range.begin) != &source_.outline.functions.front())
      throw Refusal("the chunk's loop lies in another loop or in a helper");
    element_ = normal(chunk_.toExpr() * cast(globalIndex(), Type::I64) + counted_.counter());
    findLimits();
    nameIndex();
    const std::optional<Expr> first = source_.valueOf(source_[counted_.start].value);
    if (first && first->uses(kUsesIndex))
      restart(normal(*first) - element_ + Polynomial::of(counted_.counter()));
    else
      respell();
    removeChunks();
    checkWritesOutside(rewrite);
    requireDistinctArrays(source_, source_.accessesWithin(node_), rewrite);
    rewrite.reordersFloats |= counted_.hasFloatAtomics;
    if (rewrite.reordersFloats)
      rewrite.conditions.emplace_back("floats may be added in another order");
  }

  /// After `run`: whether any grid now gives the same result.
  bool suitsAnyGrid() const {
    std::set<int> derived;
    for (const int node : source_.within(0)) {
      const SourceNode &statement = source_[node];
      if ((statement.parent == node_ && statement.role != Role::Body) || node == counted_.start ||
          editor_.isRemoved(node) ||
          (llvm::none_of(statement.reads, [&](int one) { return derived.contains(one); }) &&
           llvm::none_of(source_.outline.mentions, [&](const IndexMention &one) {
             return one.node == node && one.index.op() == Op::GridDim;
           })))
        continue;
      if (node > node_ || statement.subject == kAbsent || statement.op != "=" ||
          !source_.accessesWithin(node).empty())
        return false;
      derived.insert(statement.subject);
    }
    // Each added thread brings the start of a sum once more.
    const auto startsEmpty = [&](const LoopReduction &one) {
      return (one.op != Op::Add && one.op != Op::Xor) || isZeroBefore(source_, node_, one.variable);
    };
    return coversLimit_ && startsAtIndex_ && llvm::all_of(counted_.reductions, startsEmpty) &&
           llvm::none_of(limits_,
                         [](const Polynomial &limit) { return limit.toExpr().uses(kUsesGridDim); });
  }

private:
  Polynomial normal(const Expr &value) const {
    return Polynomial::of(
        replace(value, builtInX(Op::BlockDim), Expr::constant(source_.block.x, Type::U32)));
  }

  /// `end = thread == last ? n : begin + chunk`, where the chunk is `n / threads`.
  std::optional<Polynomial> countWithRemainder(const Expr &test) const {
    const Expr end = test.op() == Op::Lt ? withoutCasts(test[1]) : Expr();
    if (end.op() != Op::Select || end[0].op() != Op::Eq || normal(test[0]) != element_)
      return std::nullopt;
    const Polynomial isLast = normal(globalIndex()) - normal(threadCount()) + Polynomial(1);
    const Polynomial tested = normal(end[0][0]) - normal(end[0][1]);
    return (tested == isLast || tested + isLast == Polynomial()) &&
                   normal(end[2]) ==
                       element_ - Polynomial::of(counted_.counter()) + normal(chunk_.toExpr()) &&
                   normal(chunk_.toExpr()) == normal(binary(Op::Div, end[1], threadCount()))
               ? std::optional(Polynomial::of(end[1]))
               : std::nullopt;
  }

  /// The loop must end with its chunk, or else where the elements do.
  void findLimits() {
    if (const std::optional<Polynomial> count = countWithRemainder(counted_.loop->continues)) {
      limits_ = {*count};
      coversLimit_ = true;
      return;
    }
    bool endsWithChunk = false;
    for (const Polynomial &negative :
         negativesIn(counted_.loop->continues).value_or(std::vector{Polynomial()})) {
      const Polynomial limit = element_ - normal(negative.toExpr());
      if (normal(negative.toExpr()) == Polynomial::of(counted_.counter()) - normal(chunk_.toExpr()))
        endsWithChunk = true;
      else if (limit.toExpr().uses(kUsesThread | kUsesBlock | kUsesCounter))
        throw Refusal("the chunks do not end where the next ones start");
      else
        limits_.push_back(limit);
    }
    if (!endsWithChunk)
      throw Refusal("the chunks do not end where the next ones start");
    coversLimit_ = llvm::any_of(limits_, [&](const Polynomial &limit) {
      return covers(normal(chunk_.toExpr()).toExpr(), normal(threadCount()), limit);
    });
  }

  std::string spelled(const Polynomial &value) {
    std::optional<std::string> text = source_.spell(value, node_);
    if (!text)
      editor_.giveUp("the code has no name for the size of the chunks, or for where they end");
    return text.value_or("");
  }

  void nameIndex() {
    index_ = source_.spell(Polynomial::of(globalIndex()), node_)
                 .value_or("blockIdx.x * blockDim.x + threadIdx.x");
    threads_ =
        source_.spell(Polynomial::of(threadCount()), node_).value_or("gridDim.x * blockDim.x");
  }

  /// For a loop whose variable runs through the elements, which start at `offset`.
  void restart(const Polynomial &offset) {
    const SourceNode &start = source_[counted_.start], &step = source_[counted_.step];
    if (offset.toExpr().uses(kUsesThread | kUsesBlock) || step.op != "+=" ||
        (!step.value.isEmpty() && source_.textOf(step.value) != "1"))
      throw Refusal("the loop does not take each element of its chunk");
    const std::string &name = source_.variable(start.subject).name;
    const std::string plus = offset.known() == 0 ? "" : spelled(offset) + " + ";
    std::vector<std::string> tests;
    tests.reserve(limits_.size() + 1);
    for (const Polynomial &limit : limits_)
      tests.push_back(name + " < " + spelled(limit + offset));
    if (!coversLimit_)
      tests.push_back(name + " < " + plus + "(int)" + asOperand(threads_) + " * " +
                      asOperand(spelled(chunk_)));
    const int test = source_.childOf(node_, Role::Test);
    if (!step.isEditable || !source_[test].isEditable)
      editor_.giveUp("a macro hides the loop's head");
    editor_.replace(start.value, plus + index_);
    editor_.replace(source_[test].range, llvm::join(tests, " && "));
    editor_.replace(step.range, name + " += " + threads_);
    edited_ = {start.value, source_[test].range};
    startsAtIndex_ = offset.known() == 0;
  }

  /// For a loop that counts from 0, and adds the start of the chunk wherever it needs an element.
  void respell() {
    const SourceNode &start = source_[counted_.start];
    const std::string &name = source_.variable(start.subject).name;
    if (!start.assignsZero)
      throw Refusal("the loop does not take each element of its chunk");
    for (const auto &[range, value] : source_.outline.values)
      if (source_[node_].range.holds(range) && normal(value) == element_ &&
          hasWord(source_.textOf(range), name)) {
        const std::string text =
            llvm::formatv("{0} * {1} + {2}", name, asOperand(threads_), index_);
        const bool standsAlone = source_.textOf({range.begin - 1, range.begin}) == "[" &&
                                 source_.textOf({range.end, range.end + 1}) == "]";
        editor_.replace(range, standsAlone || llvm::any_of(source_.outline.nodes,
                                                           [&](const SourceNode &one) {
                                                             return one.value == range;
                                                           })
                                   ? text
                                   : asOperand(text));
        edited_.push_back(range);
      }
    for (const int inner : source_.within(source_.childOf(node_, Role::Body)))
      if (stillReads(inner, start.subject))
        throw Refusal(
            llvm::formatv("line {0} depends on the place in the chunk", source_.lineOf(inner)));
  }

  bool isEdited(TextRange range) const {
    return llvm::any_of(edited_, [&](const TextRange &one) { return one.holds(range); });
  }

  bool stillReads(int node, int variable) const {
    const SourceNode &statement = source_[node];
    std::string text = source_.textOf(statement.range).str();
    for (const auto [at, letter] : llvm::enumerate(text))
      if (const int offset = statement.range.begin + static_cast<int>(at);
          isEdited({offset, offset + 1}))
        letter = ' ';
    return statement.reads.contains(variable) &&
           (!statement.isEditable || hasWord(text, source_.variable(variable).name));
  }

  /// Whether the test fails only for a thread whose chunk has no element to work on.
  bool onlySkipsEmptyChunks() const {
    const Polynomial first = element_ - Polynomial::of(counted_.counter());
    return llvm::all_of(conjunctsOf(counted_.loop->point.context.condition), [&](const Expr &term) {
      const std::optional<std::vector<Polynomial>> negatives = negativesIn(term);
      return !term.uses(kUsesIndex) ||
             (negatives && llvm::all_of(*negatives, [&](const Polynomial &negative) {
                const Polynomial limit = first - normal(negative.toExpr());
                return llvm::is_contained(limits_, limit) ||
                       limit == first + normal(chunk_.toExpr());
              }));
    });
  }

  /// Outside the loop's new text, the thread's index may only go into where its chunk lies.
  void removeChunks() {
    std::set<int> derived;
    const auto seesIndex = [&](int node) {
      return llvm::any_of(derived, [&](int variable) { return stillReads(node, variable); }) ||
             llvm::any_of(source_.outline.mentions, [&](const IndexMention &one) {
               return one.node == node && one.index.uses(kUsesIndex) && !isEdited(one.range);
             });
    };
    for (const int node : source_.within(0)) {
      const SourceNode &statement = source_[node];
      if (editor_.isRemoved(node) || !seesIndex(node))
        continue;
      const int branch = statement.parent;
      const bool isTest = statement.role == Role::Test && source_[branch].kind == Kind::If &&
                          source_.childOf(branch, Role::Else) == kAbsent && branch < node_;
      if (statement.subject != kAbsent && statement.op == "=" && node < node_ &&
          source_.accessesWithin(node).empty()) {
        derived.insert(statement.subject);
      } else if (isTest && source_.isWithin(node_, branch) && onlySkipsEmptyChunks()) {
        editor_.unwrap(branch, false);
        skipsThreads_ = true;
      } else if (isTest && source_.accessesWithin(branch).empty() && onlySkipsEmptyChunks() &&
                 llvm::all_of(source_.within(branch), [&](int inner) {
                   return std::ranges::includes(derived, source_[inner].writes);
                 })) {
        editor_.remove(branch);
        skipsThreads_ |= source_.hasWithin(branch, Kind::Return);
      } else {
        throw Refusal(llvm::formatv("line {0} depends on which thread has which chunk",
                                    source_.lineOf(node)));
      }
    }
  }

  /// A thread's own result may only go into an atomic of the same kind.
  void checkWritesOutside(Rewrite &rewrite) const {
    static const std::map<Op, AtomicOp> kAtomics{
        {Op::Add, AtomicOp::Add}, {Op::Min, AtomicOp::Min}, {Op::Max, AtomicOp::Max},
        {Op::Or, AtomicOp::Or},   {Op::And, AtomicOp::And}, {Op::Xor, AtomicOp::Xor}};
    std::set<int> folds;
    for (const Access *access : source_.accessesWithin(0)) {
      const int node = source_.nodeOf(*access);
      if (source_.isWithin(node, node_) ||
          (access->kind == AccessKind::Load &&
           llvm::none_of(source_.accessesWithin(node_),
                         [&](const Access *other) { return conflict(*access, *other); })))
        continue;
      const auto takes = [&](const LoopReduction &one) {
        return source_.textOf(source_[node].value) == source_.variable(one.variable).name &&
               kAtomics.contains(one.op) && kAtomics.at(one.op) == access->atomicOp &&
               source_[node].type == source_.variable(one.variable).type &&
               (!skipsThreads_ ||
                (one.op == Op::Add && isZeroBefore(source_, node_, one.variable)));
      };
      if (source_[node].kind != Kind::Atomic || llvm::none_of(counted_.reductions, takes))
        throw Refusal(llvm::formatv("line {0} depends on which thread has which chunk",
                                    access->location.line));
      folds.insert(node);
      rewrite.reordersFloats |= access->type == Type::Float;
    }
    for (const LoopReduction &reduction : counted_.reductions)
      for (const int node : llvm::seq(source_[node_].end, source_[0].end))
        if (source_[node].reads.contains(reduction.variable) && !folds.contains(node))
          throw Refusal(
              llvm::formatv("line {0} uses the result of one chunk", source_.lineOf(node)));
  }

  const Source &source_;
  const int node_;
  const Polynomial chunk_;
  Editor &editor_;
  CountedLoop counted_;
  /// The number of the element that an iteration takes, and what that stays under.
  Polynomial element_;
  std::vector<Polynomial> limits_;
  bool coversLimit_ = false, skipsThreads_ = false, startsAtIndex_ = false;
  std::string index_, threads_;
  std::vector<TextRange> edited_;
};

/// How many elements lie between those of two threads, if the loop goes from one to the next.
std::optional<Polynomial> chunkOf(const Access &access, const Loop &loop) {
  const Polynomial offset = Polynomial::of(offsetOf(access.address));
  const auto along = offset.linearIn(Expr::leaf(Op::Counter, Type::I64, loop.id)),
             across = offset.linearIn(builtInX(Op::ThreadIdx));
  const std::optional<Polynomial> chunk = along && across && along->first.known() > 0
                                              ? dividedBy(across->first, along->first)
                                              : std::nullopt;
  return chunk && chunk->known().value_or(2) > 1 ? chunk : std::nullopt;
}

/// The loop on a grid that is `factor` times as long.
void interleave(Kernel &kernel, const ConcreteLaunch &launch, int64_t id, int64_t factor) {
  const Expr counter = Expr::leaf(Op::Counter, Type::I64, id);
  const int64_t trips = executionOf(kernel, launch.block, launch.grid).tripsOf(id).count;
  const Expr chunk = Expr::constant(std::max<int64_t>(trips, 1));
  const Expr element =
      counter * Expr::constant(launch.grid.x * launch.block.x * factor) + globalIndex();
  Values values = valuesForIndex(binary(Op::Div, element, chunk), launch.block, launch.grid);
  values.emplace_back(counter, binary(Op::Rem, element, chunk));
  Substitution moved(values);
  Values fewer = valuesForIndex(binary(Op::Div, globalIndex(), Expr::constant(factor, Type::U32)),
                                launch.block, launch.grid);
  fewer.emplace_back(counter, counter * Expr::constant(factor));
  std::vector<Expr> addresses;
  for (const Access &access : kernel.accesses())
    addresses.push_back(llvm::is_contained(access.context.loops, id) ? moved(access.address)
                                                                     : access.address);
  Substitution shortened(fewer);
  forEachExpr(kernel, [&](Expr &value) { shortened.apply(value); });
  for (const auto [access, address] : llvm::zip(kernel.accesses(), addresses))
    access.address = address;
}

} // namespace

void proposeInterleaving(const Source &source, std::vector<Rewrite> &rewrites) {
  for (const int node : source.within(0)) {
    const Loop *loop = source.loopAt(node);
    Rewrite proposal{"interleave", Rewrite::Remedy::Coalescing};
    std::optional<Polynomial> chunk;
    for (const Access *access :
         loop ? source.accessesWithin(node) : std::vector<const Access *>()) {
      proposal.places.push_back(access->location);
      chunk = chunk ? chunk : chunkOf(*access, *loop);
    }
    if (!chunk)
      continue;
    const auto propose = [&](int64_t factor) {
      proposal.description = llvm::formatv("a stride of {0} grid in place of chunks",
                                           factor > 1 ? "a larger" : "the whole");
      attempt(source, proposal, rewrites, [&](Rewrite &rewrite, Editor &editor) {
        Interleaving interleaving(source, node, *chunk, editor);
        interleaving.run(rewrite);
        if (factor > 1 && !interleaving.suitsAnyGrid())
          throw Refusal("its result depends on the grid");
        rewrite.relaunch.factor = factor;
        rewrite.extendModel([id = loop->id, factor](Kernel &kernel, const ConcreteLaunch &launch) {
          interleave(kernel, launch, id, factor);
        });
      });
    };
    // Threads that had chunks are often too few to fill a GPU.
    constexpr int64_t kFewThreads = 1 << 17, kEnoughThreads = 1 << 19;
    if (const int64_t blocks = source.launch.grid[0].known().value_or(0);
        blocks > 0 && blocks <= kFewThreads / source.block.threads())
      propose(static_cast<int64_t>(
          std::bit_floor(static_cast<uint64_t>(kEnoughThreads / blocks / source.block.threads()))));
    propose(1);
    return;
  }
}

} // namespace cudalaunch
