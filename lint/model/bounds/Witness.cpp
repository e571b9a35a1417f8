#include "lint/model/bounds/Witness.h"

#include "lint/facts/Substitution.h"

#include <llvm/ADT/SetVector.h>

namespace cudalaunch {
namespace {

constexpr size_t kMaxSymbols = 6, kMaxCandidates = 24;

/// The conditions of the path that are about one symbol alone, by that symbol.
std::map<Expr, std::vector<Expr>> limitsOf(const Launch &launch) {
  std::map<Expr, std::vector<Expr>> limits;
  for (const Expr &whole : launch.path)
    for (const Expr &condition : conjunctsOf(whole))
      if (const std::vector<Expr> symbols = symbolsOf({&condition, 1}); symbols.size() == 1)
        limits[symbols.front()].push_back(condition);
  return limits;
}

/// Those of the wishes, and of the values around the conditions' constants, that meet the
/// conditions.
std::vector<Expr> candidatesFor(const Expr &symbol, const std::vector<Expr> &conditions,
                                llvm::ArrayRef<int64_t> wishes, size_t most = kMaxCandidates) {
  llvm::SetVector<int64_t> values(wishes.begin(), wishes.end());

  for (const Expr &condition : conditions)
    forEachNode(condition, kUsesAnything, [&](const Expr &node) {
      if (const std::optional<int64_t> limit = node.known(); limit >= 0 && limit < INT64_MAX / 4)
        values.insert_range(
            std::array{*limit, *limit + 1, std::max<int64_t>(*limit - 1, 0), 3 * *limit});
    });
  std::vector<Expr> candidates;
  for (const int64_t value : values) {
    const Expr candidate = Expr::constant(value, symbol.type());
    if (candidate.is(value) && candidates.size() < most &&
        llvm::none_of(conditions, [&](const Expr &condition) {
          return evaluate(condition, {{symbol, candidate}}) == 0;
        }))
      candidates.push_back(candidate);
  }
  return candidates;
}

bool meetsPath(const Launch &launch, const Values &values) {
  Substitution substitution(values);
  return llvm::all_of(launch.path, [&](const Expr &whole) {
    return llvm::all_of(conjunctsOf(whole), [&](const Expr &condition) {
      const Expr left = substitution(condition);
      return left.known() ? !left.is(0) : left == condition;
    });
  });
}

bool isInBlock(const Expr &symbol, const Launch &launch) {
  return llvm::any_of(launch.block, [&](const Expr &extent) { return contains(extent, symbol); });
}

} // namespace

std::optional<int64_t> evaluate(const Expr &value, const Values &values) {
  return Substitution(values)(value).known();
}

bool isReachable(const Launch &launch) {
  return llvm::all_of(limitsOf(launch), [](const auto &limit) {
    const auto &[symbol, conditions] = limit;
    return symbol.type() == Type::Float ||
           !candidatesFor(symbol, conditions, {1000, 1, 0, -1}, 1).empty();
  });
}

std::optional<Values> findWitness(const Launch &launch, std::span<const Expr> symbols,
                                  llvm::ArrayRef<int64_t> unusual,
                                  llvm::function_ref<bool(const Values &)> test) {
  if (symbols.size() > kMaxSymbols ||
      llvm::any_of(symbols, [](const Expr &symbol) { return symbol.type() == Type::Float; }))
    return std::nullopt;
  const auto passes = [&](const Values &values) {
    return meetsPath(launch, values) && test(values);
  };
  if (symbols.empty())
    return test({}) ? std::optional(Values()) : std::nullopt;
  std::map<Expr, std::vector<Expr>> limits = limitsOf(launch);
  std::vector<Values> bases;
  for (const auto [size, extent] : {std::pair(1000, 256), {333, 16}, {1, 1}}) {
    Values &base = bases.emplace_back();
    for (const Expr &symbol : symbols) {
      const std::vector<Expr> candidates = candidatesFor(
          symbol, limits[symbol], {isInBlock(symbol, launch) ? extent : size, 100, 33, 1}, 1);
      if (candidates.empty())
        return std::nullopt;
      base.emplace_back(symbol, candidates.front());
    }
  }
  for (const Values &base : llvm::ArrayRef(bases).drop_back())
    if (passes(base))
      return base;
  for (size_t index = 0; index < symbols.size() && !unusual.empty(); ++index) {
    for (const Expr &candidate : candidatesFor(symbols[index], limits[symbols[index]], unusual)) {
      for (Values values : llvm::ArrayRef(bases).take_front(symbols.size() > 1 ? 3 : 1)) {
        values[index].second = candidate;
        if (passes(values))
          return values;
      }
    }
  }
  return std::nullopt;
}

std::optional<int64_t> allowedValue(const Launch &launch, const Expr &symbol,
                                    llvm::ArrayRef<int64_t> wishes) {
  const std::vector<Expr> candidates = candidatesFor(symbol, limitsOf(launch)[symbol], wishes, 1);
  return candidates.empty() ? std::nullopt : candidates.front().known();
}

std::vector<Values> everydayValues(const Launch &launch, std::span<const Expr> symbols,
                                   size_t count) {
  std::vector<Values> all;
  findWitness(launch, symbols, {}, [&](const Values &values) {
    if (const Instance sized = shapeOf(launch).with(values);
        sized.block() && (sized.grid() || !symbolsOf(sized.launch.grid).empty()) &&
        !llvm::is_contained(all, values))
      all.push_back(values);
    return all.size() == count;
  });
  return all;
}

std::vector<Expr> symbolsOfShape(const Launch &launch, std::vector<Expr> others) {
  others.insert(others.begin(), launch.block.begin(), launch.block.end());
  others.insert(others.begin(), launch.grid.begin(), launch.grid.end());
  return symbolsOf(others);
}

bool isCallersSize(const Expr &symbol, const Launch &launch) {
  return !symbol.name().empty() &&
         (symbol.op() == Op::Input || llvm::any_of(launch.arguments, [&](const auto &argument) {
            return withoutCasts(argument.second) == symbol;
          }));
}

std::string withValues(const Values &values) {
  if (values.empty())
    return "";
  const std::string named = describe(values);
  const auto &largest =
      *std::ranges::max_element(values, {}, [](const auto &one) { return one.second.value(); });
  return "with " + (named.empty() ? "a size of " + toString(largest.second) : named) + ", ";
}

} // namespace cudalaunch
