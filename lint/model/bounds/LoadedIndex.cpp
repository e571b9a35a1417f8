#include "lint/model/bounds/LoadedIndex.h"

#include "lint/facts/Substitution.h"

namespace cudalaunch {
namespace {

constexpr Uses kLoaded = kUsesData | kUsesLoad;

/// Whether it is what was loaded, or some of its bits, so that it may be anything.
bool isPlainData(const Expr &value) {
  const Expr core = withoutCasts(value);
  return core.op() == Op::Load || core.op() == Op::Data ||
         (core.op() == Op::Shr && isPlainData(core[0]));
}

std::optional<int64_t> largestOf(const Expr &node) {
  if ((node.op() != Op::And && node.op() != Op::Rem) || node.type() == Type::Bool ||
      !isPlainData(node[0]) || !(node[1].known() > 0) || node[1].value() >= INT32_MAX)
    return std::nullopt;
  return node[1].value() - (node.op() == Op::Rem ? 1 : 0);
}

} // namespace

Expr withLargestData(const Expr &value) {
  return Substitution(kLoaded, [](const Expr &node) -> std::optional<Expr> {
    const std::optional<int64_t> largest = largestOf(node);
    if (!largest || (node.op() == Op::And && (largest == UINT8_MAX || largest == UINT16_MAX)))
      return std::nullopt;
    return Expr::constant(*largest);
  })(value);
}

std::optional<int64_t> valuesOfLoadedIndex(const Expr &offset) {
  std::vector<int64_t> counts;
  const Expr rest = Substitution(kLoaded, [&](const Expr &node) -> std::optional<Expr> {
    const bool isByte =
        (node.op() == Op::Load || node.op() == Op::Data) && bitsOf(node.type()) == 8;
    const std::optional<int64_t> largest = isByte ? UINT8_MAX : largestOf(node);
    if (!largest)
      return std::nullopt;
    counts.push_back(*largest + 1);
    return Expr::constant(0);
  })(offset);
  return counts.size() == 1 && !rest.uses(kLoaded) ? std::optional(counts.front()) : std::nullopt;
}

} // namespace cudalaunch
