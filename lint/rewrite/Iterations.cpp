#include "lint/rewrite/Iterations.h"

#include "lint/facts/Substitution.h"
#include "lint/model/bounds/Dependence.h"
#include "lint/model/launch/Guards.h"
#include "lint/rewrite/Liveness.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

using Kind = SourceNode::Kind;
using Role = SourceNode::Role;

Expr counterOf(int64_t loop) { return Expr::leaf(Op::Counter, Type::I64, loop); }

/// Sizes are taken not to be negative.
bool isNotNegative(const Polynomial &value) {
  return llvm::all_of(value.terms(), [](const auto &term) {
    return term.second > 0 && llvm::none_of(term.first, [](const Expr &atom) {
             return atom.uses(kUsesLoad | kUsesData) || !atom.isLeaf();
           });
  });
}

/// How far `stride` times the counter gets in the loop's last iteration, at most.
std::optional<Polynomial> reachOf(const Loop &loop, const Polynomial &stride) {
  for (const Expr &term : conjunctsOf(loop.test)) {
    const std::optional<Polynomial> difference = differenceOf(term);
    const auto line = difference ? difference->linearIn(counterOf(loop.id)) : std::nullopt;
    if (const auto steps =
            line && line->first.known() > 0 && !line->second.toExpr().uses(kUsesCounter | kUsesData)
                ? dividedBy(stride, line->first)
                : std::nullopt)
      return *steps * (Polynomial(-1) - line->second);
  }
  return std::nullopt;
}

/// The bytes that an access touches in iteration `t`: from `stride * t + begin` to that plus `end`.
struct Window {
  Polynomial stride, begin, end;
  /// Of the loops inside, if there is just one.
  std::optional<Polynomial> innerStride = {};
};

std::optional<Window> windowOf(const Kernel &kernel, const Access &access, const Loop &loop) {
  const Expr offset = offsetOf(access.address);
  const auto line = Polynomial::of(offset).linearIn(counterOf(loop.id));
  if (!line || offset.uses(kUsesData) || rootOf(access.address).uses(kUsesCounter | kUsesData) ||
      line->first.toExpr().uses(kUsesCounter | kUsesLoad))
    return std::nullopt;
  Window window{line->first, line->second, line->second + Polynomial(access.bytes)};
  const std::vector<int64_t> &loops = access.context.loops;
  int moving = 0;
  for (const int64_t id : llvm::make_range(llvm::find(loops, loop.id) + 1, loops.end())) {
    const auto inner = line->second.linearIn(counterOf(id));
    if (inner && inner->first.known() == 0)
      continue;
    const std::optional<Polynomial> reach =
        inner ? reachOf(*std::ranges::find(kernel.loops, id, &Loop::id), inner->first)
              : std::nullopt;
    if (!reach || !(isNotNegative(inner->first) || isNotNegative(Polynomial() - inner->first)))
      return std::nullopt;
    const Polynomial part = inner->first * Polynomial::of(counterOf(id));
    window.begin = window.begin - part + (isNotNegative(inner->first) ? Polynomial() : *reach);
    window.end = window.end - part + (isNotNegative(inner->first) ? *reach : Polynomial());
    window.innerStride = ++moving == 1 ? std::optional(inner->first) : std::nullopt;
  }
  return window;
}

void requireCounting(const Source &source, CountedLoop &counted, bool mayBreak) {
  const int node = counted.node, line = source.lineOf(node);
  const int variable = counted.start == kAbsent ? kAbsent : source[counted.start].subject;
  if (!counted.loop || variable == kAbsent || counted.step == kAbsent ||
      !source[counted.step].writes.contains(variable) || source[counted.step].writes.size() != 1 ||
      source[counted.step].fold != Op::Add ||
      source.variable(variable).type.value_or(Type::Float) == Type::Float ||
      llvm::any_of(source.within(node), [&](int inner) {
        return (source[inner].role == Role::Test && source[inner].parent == node &&
                !source[inner].writes.empty()) ||
               (inner != counted.start && inner != counted.step &&
                source[inner].writes.contains(variable));
      }))
    throw Refusal(llvm::formatv("the loop on line {0} does not count one variable", line));
  if (source.hasWithin(node, Kind::Return) ? counted.loop->hasOtherExit
                                           : counted.loop->hasOtherExit && !mayBreak)
    throw Refusal(llvm::formatv("the loop on line {0} may end early", line));
  const Expr &test = mayBreak ? counted.loop->continues : counted.loop->test;
  const auto isBound = [&](const Expr &term) {
    const std::optional<Polynomial> difference = differenceOf(term);
    const auto slope = difference ? difference->linearIn(counted.counter()) : std::nullopt;
    return slope && slope->first.known().value_or(1) > 0 && !term.uses(kUsesData);
  };
  // An unsigned variable that counts down would wrap around in the lanes past the end.
  const bool descends =
      source[counted.step].op != "+=" && source.textOf(source[counted.step].range).contains('-');
  if (test.is(1) || !llvm::all_of(conjunctsOf(test), isBound) ||
      (descends && !isSigned(source.variable(variable).type.value_or(Type::U32))))
    throw Refusal(llvm::formatv("the loop on line {0} has no plain bound", line));
  if (source.variable(variable).declaration != counted.start && isLiveAfter(source, node, variable))
    throw Refusal(llvm::formatv("'{0}' is read after its loop", source.variable(variable).name));
}

std::optional<Op> foldOf(const Source &source, int loop, int variable) {
  std::set<Op> operations;
  for (int node = loop; node < source[loop].end; ++node) {
    if (source[node].fold && source[node].subject == variable && source[node].role != Role::Test) {
      operations.insert(source[node].fold.value_or(Op::Add));
      node = source[node].end - 1;
    } else if (source[node].reads.contains(variable) || source[node].writes.contains(variable)) {
      return std::nullopt;
    }
  }
  return operations.size() == 1 && source.variable(variable).type
             ? std::optional(*operations.begin())
             : std::nullopt;
}

void findReductions(const Source &source, CountedLoop &counted) {
  std::set<int> written;
  for (const int inner : source.within(counted.node))
    written.insert(source[inner].writes.begin(), source[inner].writes.end());
  std::set<std::string> names;
  for (const int index : written) {
    const SourceVariable &variable = source.variable(index);
    names.insert(variable.name);
    if (index == source[counted.start].subject ||
        (variable.declaration != kAbsent && source.isWithin(variable.declaration, counted.node)))
      continue;
    if (const std::optional<Op> op = foldOf(source, counted.node, index))
      counted.reductions.push_back({index, *op});
    else if (isLiveInto(source, counted.node, index))
      throw Refusal(llvm::formatv("each iteration takes '{0}' from the one before", variable.name));
    else if (isLiveAfter(source, counted.node, index))
      throw Refusal(llvm::formatv("'{0}' is read after the loop that sets it", variable.name));
  }
  // The walk sees what the text does not show.
  for (const CarriedVariable &carried : counted.loop->carried)
    if (!names.contains(carried.name.substr(0, carried.name.find_first_of(".["))))
      throw Refusal(
          llvm::formatv("the loop on line {0} carries a value from iteration to iteration",
                        source.lineOf(counted.node)));
}

} // namespace

std::optional<Polynomial> dividedBy(const Polynomial &dividend, const Polynomial &divisor) {
  if (divisor.terms().size() != 1)
    return std::nullopt;
  const auto &[factors, scale] = *divisor.terms().begin();
  Polynomial quotient;
  for (const auto &[atoms, coefficient] : dividend.terms()) {
    if (scale == -1 ? coefficient == INT64_MIN : coefficient % scale != 0)
      return std::nullopt;
    if (!std::ranges::includes(atoms, factors))
      return std::nullopt;
    std::vector<Expr> rest;
    std::ranges::set_difference(atoms, factors, std::back_inserter(rest));
    Polynomial term(coefficient / scale);
    for (const Expr &atom : rest)
      term = term * Polynomial::of(atom);
    quotient = quotient + term;
  }
  return quotient;
}

bool conflict(const Access &a, const Access &b) {
  const auto isPlainAtomic = [](const Access &one) {
    return one.kind == AccessKind::Atomic && !one.usesResult && one.atomicOp <= AtomicOp::Xor;
  };
  const auto shareRoot = [&] {
    const Expr first = rootOf(a.address), second = rootOf(b.address);
    return first == second || (first.op() == Op::Load && second.op() == Op::Load) ||
           contains(first, second) || contains(second, first) ||
           (first.op() == Op::Select && second.op() == Op::Select);
  };
  const bool commute =
      isPlainAtomic(a) && isPlainAtomic(b) && a.atomicOp == b.atomicOp && a.type == b.type;
  return (a.kind != AccessKind::Load || b.kind != AccessKind::Load) && shareRoot() && !commute;
}

bool staysInIteration(const Kernel &kernel, const Access &a, const Loop &loopOfA, const Access &b,
                      const Loop &loopOfB) {
  const std::optional<Window> first = windowOf(kernel, a, loopOfA),
                              second = windowOf(kernel, b, loopOfB);
  if (!first || !second || rootOf(a.address) != rootOf(b.address) ||
      first->stride != second->stride || first->stride.terms().size() != 1)
    return false;
  const Polynomial stride =
      first->stride * Polynomial(first->stride.terms().begin()->second < 0 ? -1 : 1);
  const auto fits = [&](const Polynomial &width) {
    // A row that an element is in holds at least that element.
    return isNotNegative(stride - width) ||
           (width.known() && *width.known() <= stride.terms().begin()->second);
  };
  if (fits(first->end - second->begin) && fits(second->end - first->begin))
    return true;
  const std::optional<Polynomial> reach = reachOf(loopOfA, stride);
  if (&loopOfA != &loopOfB || !reach || !isNotNegative(stride - Polynomial(a.bytes)) ||
      a.bytes != b.bytes)
    return false;
  // The loop walks along a row, and the inner loop or the other access is in another.
  const Polynomial row = *reach + stride;
  if (first->innerStride)
    return a.address == b.address && isNotNegative(*first->innerStride - row);
  return (first->end - first->begin).known() == a.bytes &&
         (second->end - second->begin).known() == b.bytes &&
         dividedBy(first->begin - second->begin, row);
}

CountedLoop independentLoop(const Source &source, int node, llvm::ArrayRef<const Access *> ignored,
                            bool mayBreak) {
  CountedLoop counted{node, source.startOf(node), source.childOf(node, Role::Step),
                      source.loopAt(node)};
  requireCounting(source, counted, mayBreak);
  findReductions(source, counted);
  std::vector<const Access *> accesses = source.accessesWithin(node);
  std::erase_if(accesses, [&](const Access *one) { return llvm::is_contained(ignored, one); });
  const auto isInside = [&](const Access *one) {
    return llvm::is_contained(one->context.loops, counted.loop->id);
  };
  for (const Access *write : accesses) {
    if (write->kind == AccessKind::Load)
      continue;
    counted.hasFloatAtomics |= write->kind == AccessKind::Atomic && write->type == Type::Float;
    for (const Access *other : accesses)
      if (!isInside(write) ||
          (conflict(*write, *other) &&
           !(isInside(other) &&
             staysInIteration(source.kernel, *write, *counted.loop, *other, *counted.loop))))
        throw Refusal(llvm::formatv("another iteration may touch what line {0} stores",
                                    write->location.line));
  }
  return counted;
}

void requireDistinctArrays(const Source &source, llvm::ArrayRef<const Access *> accesses,
                           Rewrite &rewrite) {
  const auto mayOverlap = [&](const Access *write) {
    return write->kind != AccessKind::Load && llvm::any_of(accesses, [&](const Access *other) {
             return rootOf(write->address) != rootOf(other->address) && mayAlias(*write, *other) &&
                    !areApart(source.launch, *write, *other);
           });
  };
  if (llvm::any_of(accesses, mayOverlap))
    rewrite.conditions.emplace_back("the arrays that the kernel is handed do not overlap");
}

} // namespace cudalaunch
