#include "lint/model/hazards/Sizes.h"

#include "lint/facts/Arithmetic.h"
#include "lint/facts/Substitution.h"
#include "lint/model/bounds/Witness.h"
#include "lint/model/launch/Guards.h"

namespace cudalaunch {
namespace {

Expr contentOf(const Expr &root) {
  return Expr::leaf(Op::Unknown, Type::I32, static_cast<int64_t>(root.hash()));
}

} // namespace

std::vector<std::pair<Values, Shape>> blocksFor(const Instance &launch) {
  Instance shape = shapeOf(launch.launch);
  for (int axis = 0; axis < 3; ++axis)
    if (!shape.launch.block[axis].known() && !readsIndex(launch.kernel, usesThread(axis)))
      shape.launch.block[axis] = Expr::constant(1, Type::U32);
  const std::vector<Expr> symbols = symbolsOf(shape.launch.block);
  std::vector<std::pair<Values, Shape>> blocks;
  // Where y numbers the warps, an open width is most often the device's warp size.
  const bool mayBeWarp = !shape.launch.block[0].known() && readsIndex(launch.kernel, usesThread(1));
  for (const int64_t wish : {mayBeWarp ? 32 : 256, 256, 128, 64, 32, 16, 8, 1024, 4096}) {
    Values values;
    for (const Expr &symbol : symbols)
      if (const std::optional<int64_t> value = allowedValue(launch.launch, symbol, {wish}))
        values.emplace_back(symbol, Expr::constant(*value, symbol.type()));
    if (const std::optional<Shape> block = shape.with(values).block();
        block && !llvm::is_contained(llvm::make_second_range(blocks), *block))
      blocks.emplace_back(std::move(values), *block);
    if (symbols.empty())
      break;
  }
  return blocks;
}

Sizes::Sizes(const Launch &launch, const Values &ofBlock, const Shrinkage &shrinkage, int trial)
    : launch_(launch), shrinkage_(shrinkage), trial_(trial) {
  for (const auto &[symbol, value] : ofBlock)
    values_.emplace(symbol, value.value());
  for (const Expr &extent : launch.grid) {
    // A product of sizes is often known to be a multiple of the block.
    const std::optional<Quotient> quotient = quotientOf(extent);
    const Expr count = quotient ? quotient->covered.toExpr() : Expr();
    if (const std::vector<Expr> symbols = symbolsOf({&count, 1});
        symbols.size() == 1 && withoutCasts(count) == symbols.front() &&
        !values_.contains(symbols.front()))
      arbitrary_.insert(symbols.front());
  }
}

int64_t Sizes::valueOf(const Expr &symbol) {
  if (const auto found = values_.find(symbol); found != values_.end())
    return found->second;
  const auto count = static_cast<int64_t>(values_.size());
  const int64_t rank = trial_ % 2 == 0 ? count % 16 : 31 - count % 16;
  const size_t level = shrinkage_.contains(symbol) ? shrinkage_.at(symbol) : 0;
  int64_t &value = values_[symbol];
  if (symbol.op() == Op::Counter)
    return value = trial_ % 2;
  if (symbol.type() == Type::Float)
    return value = std::bit_cast<int64_t>(1.0);
  if (symbol.type() == Type::Pointer)
    return value = (count + 1) << 44;
  // More than a block's threads. Most code counts on multiples, so every second trial has them.
  const bool isAligned = trial_ % 2 == 1 && !isArbitrary(symbol);
  const int64_t aligned = kWarpSize * (35 + 2 * rank);
  const std::array<int64_t, 4> ladder{isAligned ? aligned : 1101 + 70 * rank, 32, 8, 2};
  // Two lowered sizes stay apart, and change places from one trial to the next.
  const bool isHalved = level > 0 && shrinkage_.size() > 1 && rank % 2 == 1;
  std::vector<int64_t> wishes{ladder[std::min(level, ladder.size() - 1)] / (isHalved ? 2 : 1),
                              aligned,
                              2048,
                              1024,
                              512,
                              256,
                              128,
                              64,
                              32,
                              16,
                              8,
                              2,
                              1};
  if (isAligned)
    llvm::append_values(wishes, 4096, 8192, 16384, 65536);
  return value =
             wrap(allowedValue(launch_, symbol, wishes).value_or(wishes.front()), symbol.type());
}

int64_t Sizes::loadedFrom(const Expr &root, int64_t offset) {
  constexpr int64_t kWords = 1024;
  const Expr symbol = contentOf(root);
  const int64_t first = valueOf(symbol);
  return first + (offset / 4 & (kWords - 1)) * (shrinkage_.contains(symbol) ? 0 : first + 1000);
}

std::optional<int64_t> Sizes::evaluate(const Expr &value) {
  return Substitution(kUsesSize | kUsesCounter,
                      [&](const Expr &node) {
                        return node.isLeaf() ? std::optional(Expr::leaf(Op::Const, node.type(),
                                                                        valueOf(node)))
                                             : std::nullopt;
                      })(value)
      .known();
}

void Sizes::shrink(const Expr &value) {
  forEachNode(value, kUsesSize, [&](const Expr &node) {
    const Expr symbol = node.op() == Op::Load ? contentOf(rootOf(node[0])) : node;
    if (values_.contains(symbol) && symbol.type() != Type::Pointer && !isArbitrary(symbol))
      tooLarge_.insert(symbol);
  });
}

std::string Sizes::describe(std::span<const Expr> values) const {
  Values named;
  for (const Expr &symbol : symbolsOf(values))
    if (values_.contains(symbol) && !symbol.name().empty())
      named.emplace_back(symbol, Expr::leaf(Op::Const, symbol.type(), values_.at(symbol)));
  return cudalaunch::describe(named);
}

} // namespace cudalaunch
