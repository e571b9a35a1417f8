#include "lint/model/launch/Configurations.h"

#include "lint/facts/Substitution.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalaunch {
namespace {

constexpr int64_t kMaxIterations = 64;

using Bindings = std::vector<std::pair<Expr, Expr>>;

Configuration bound(Configuration configuration, const Bindings &bindings) {
  Substitution substitution(bindings);
  forEachExpr(configuration.launch, [&](Expr &value) { substitution.apply(value); });
  return configuration;
}

/// What follows from a condition: its own value, and a symbol's if it compares one to a constant.
void addConsequences(const Expr &condition, Bindings &bindings) {
  bindings.emplace_back(condition.op() == Op::Not ? condition[0] : condition,
                        Expr::boolean(condition.op() != Op::Not));
  if (condition.op() != Op::Eq || !condition[1].known())
    return;
  bindings.emplace_back(condition[0], condition[1]);
  if (const Expr symbol = withoutCasts(condition[0]);
      symbol.isLeaf() && bitsOf(symbol.type()) <= bitsOf(condition[0].type()))
    bindings.emplace_back(symbol, cast(condition[1], symbol.type()));
}

bool isUnreachable(const Launch &launch) {
  return llvm::any_of(launch.path, [](const Expr &condition) { return condition.is(0); });
}

bool hasKnownBlock(const Configuration &configuration) {
  return llvm::all_of(configuration.launch.block,
                      [](const Expr &extent) { return extent.known().has_value(); });
}

/// Whether the path holds only when one of the kernel's arguments is at most two warps.
bool isForTinyInput(const Launch &launch) {
  constexpr int64_t kTiny = 64;
  return llvm::any_of(launch.path, [&](const Expr &condition) {
    const bool negated = condition.op() == Op::Not;
    const Expr test = negated ? condition[0] : condition;
    if (test.op() != Op::Lt && test.op() != Op::Le && (test.op() != Op::Eq || negated))
      return false;
    const Expr size = withoutCasts(test[negated ? 1 : 0]);
    // A loop's own bound says how often it launches, not on how much.
    if (size.uses(kUsesCounter) && !size.uses(kUsesSize))
      return false;
    return test[negated ? 0 : 1].known().value_or(INT64_MAX) <= kTiny &&
           bitsOf(size.type()) >= 32 && llvm::any_of(launch.arguments, [&](const auto &argument) {
             const Expr value = withoutCasts(argument.second);
             return value == size ||
                    (test.op() == Op::Eq && value.is(test[1].value()) && value.is(1));
           });
  });
}

using Deciders = std::array<Expr, 4> (*)(const Launch &);

std::array<Expr, 4> kernelAndBlock(const Launch &launch) {
  return {launch.kernel, launch.block[0], launch.block[1], launch.block[2]};
}

std::array<Expr, 4> gridAndShared(const Launch &launch) {
  return {launch.grid[0], launch.grid[1], launch.grid[2], launch.sharedBytes};
}

/// The first iteration that does not continue, if constants alone give it.
std::optional<int64_t> endOf(const Loop &loop, const Expr &counter, int64_t most) {
  const auto ends = [&](int64_t iteration) {
    return replace(loop.continues, counter, Expr::constant(iteration)).is(0);
  };
  // One by one while a doubling variable could still wrap around, then by bisection.
  int64_t low = -1, high = 0;
  while (high < most && !ends(high))
    low = std::exchange(high, high < kMaxIterations ? high + 1 : 2 * high);
  while (high < most && high - low > 1) {
    const int64_t middle = (low + high) / 2;
    (ends(middle) ? high : low) = middle;
  }
  return high < most ? std::optional(high) : std::nullopt;
}

/// A kernel or block gets one configuration for each iteration of a loop that has few. A size is at
/// its smallest and its largest in the first and the last iterations.
std::optional<std::vector<Configuration>> splitAtLoop(const Configuration &whole,
                                                      Deciders deciders) {
  constexpr int64_t kEndless = 1 << 30;
  const bool takesAll = deciders == kernelAndBlock;
  for (const Loop &loop : llvm::reverse(whole.launch.loops)) {
    const Expr counter = Expr::leaf(Op::Counter, Type::I64, loop.id);
    if (llvm::none_of(deciders(whole.launch),
                      [&](const Expr &value) { return contains(value, counter); }))
      continue;
    const std::optional<int64_t> end = endOf(loop, counter, takesAll ? kMaxIterations : kEndless);
    if (takesAll && !end)
      continue;
    // A loop that may be left early may never get further than its first.
    const int64_t last = takesAll || !loop.hasOtherExit ? end.value_or(1) : 0;
    std::vector<Configuration> iterations;
    for (int64_t iteration = 0; iteration <= last;
         iteration = takesAll || iteration == 0 ? iteration + 1 : std::max(iteration + 1, last - 1))
      iterations.push_back(bound(whole, {{counter, Expr::constant(iteration)}}));
    return iterations;
  }
  return std::nullopt;
}

/// The condition of the outermost choice in the value.
std::optional<Expr> firstChoice(const Expr &value) {
  if (value.op() == Op::Select)
    return firstChoice(value[0]).value_or(value[0]);
  for (const Expr &operand : value.operands())
    if (operand.uses(kUsesSelect))
      return firstChoice(operand);
  return std::nullopt;
}

std::optional<std::vector<Configuration>> splitAtChoice(const Configuration &whole,
                                                        Deciders deciders) {
  for (const Expr &value : deciders(whole.launch)) {
    const std::optional<Expr> condition = firstChoice(value);
    if (!condition)
      continue;
    std::vector<Configuration> arms;
    for (const Expr &outcome : {*condition, negation(*condition)}) {
      Bindings bindings;
      addConsequences(outcome, bindings);
      for (const Expr &term : conjunctsOf(outcome))
        addConsequences(term, bindings);
      arms.push_back(bound(whole, bindings));
      arms.back().launch.path.push_back(outcome);
    }
    return arms;
  }
  return std::nullopt;
}

std::vector<Configuration> split(const Launch &launch, Deciders deciders, size_t most) {
  std::vector<Configuration> done;
  std::vector<Configuration> pending{{.launch = launch}};
  while (!pending.empty()) {
    Configuration next = std::move(pending.back());
    pending.pop_back();
    if (isUnreachable(next.launch))
      continue;
    const bool hasRoom = done.size() + pending.size() < most;
    auto parts = hasRoom ? splitAtLoop(next, deciders) : std::nullopt;
    if (hasRoom && !parts)
      parts = splitAtChoice(next, deciders);
    if (parts)
      pending.insert(pending.end(), parts->rbegin(), parts->rend());
    else
      done.push_back(std::move(next));
  }
  return done;
}

} // namespace

std::vector<Configuration> configurationsOf(const Launch &launch) {
  const bool isSizeCase = llvm::any_of(launch.path, [&](const Expr &condition) {
    return condition.op() == Op::Eq && withoutCasts(condition[0]) == withoutCasts(launch.block[0]);
  });
  const bool isSwept =
      llvm::any_of(launch.block, [](const Expr &one) { return one.uses(kUsesCounter); });
  std::vector<Configuration> done;
  const std::vector<Configuration> choices = split(launch, kernelAndBlock, kMaxConfigurations);
  for (const Configuration &next : choices) {
    Bindings bindings;
    for (const Expr &condition : next.launch.path)
      if (!condition.known())
        addConsequences(condition, bindings);
    Configuration refined = bound(next, bindings);
    refined.launch.path = next.launch.path;
    refined.launch.loops = next.launch.loops;
    refined.isOneOfTooMany = choices.size() >= kMaxConfigurations;
    refined.isDispatched = (hasKnownBlock(refined) && !hasKnownBlock(next)) || isSizeCase ||
                           (isSwept && choices.size() > 2) || isForTinyInput(next.launch);
    done.push_back(std::move(refined));
  }
  // Beside known alternatives, an unknown one is mostly a variable before its first assignment.
  const std::vector<Configuration> all = done;
  std::erase_if(done, [&](const Configuration &one) {
    return llvm::any_of(all, [&](const Configuration &other) {
      if (one.launch.kernel.op() != Op::Function)
        return other.launch.kernel.op() == Op::Function;
      return other.launch.kernel == one.launch.kernel && hasKnownBlock(other) &&
             !hasKnownBlock(one);
    });
  });
  return done;
}

std::vector<Launch> variantsOf(const Launch &launch, size_t most) {
  std::vector<Launch> variants;
  for (Configuration &variant : split(launch, gridAndShared, most))
    variants.push_back(std::move(variant.launch));
  return variants;
}

} // namespace cudalaunch
