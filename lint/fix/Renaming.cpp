#include "lint/fix/Renaming.h"

#include "lint/facts/Substitution.h"

namespace cudalaunch {
namespace {

bool hasId(const Expr &value) { return value.op() >= Op::Unknown && value.op() <= Op::Function; }

std::set<Expr> unknownsOf(std::span<const Expr> values) {
  std::set<Expr> unknowns;
  for (const Expr &value : values)
    forEachNode(value, kUsesAnything, [&](const Expr &node) {
      if (hasId(node))
        unknowns.insert(node);
    });
  return unknowns;
}

} // namespace

bool Renaming::match(const Expr &before, const Expr &after) {
  if (before.op() != after.op() || before.type() != after.type())
    return false;
  if (hasId(before)) {
    const auto [entry, added] = before_.try_emplace(after, before);
    return added ? taken_.insert(before).second : entry->second == before;
  }
  if (before.isLeaf())
    return before == after;
  return !matched_.insert({before.hash(), after.hash()}).second ||
         std::ranges::equal(before.operands(), after.operands(),
                            [&](const Expr &a, const Expr &b) { return match(a, b); });
}

bool Renaming::match(const std::map<int64_t, Expr> &before, const std::map<int64_t, Expr> &after) {
  return std::ranges::equal(before, after, [&](const auto &a, const auto &b) {
    return a.first == b.first && match(a.second, b.second);
  });
}

void Renaming::pairRest(std::span<const Expr> before, std::span<const Expr> after) {
  std::set<Expr> old = unknownsOf(before);
  std::erase_if(old, [&](const Expr &one) { return taken_.contains(one); });
  for (const Expr &unknown : unknownsOf(after)) {
    const auto isNamesake = [&](const Expr &one) {
      return one.name() == unknown.name() && one.op() == unknown.op();
    };
    if (old.contains(unknown))
      match(unknown, unknown);
    else if (llvm::count_if(old, isNamesake) == 1)
      match(*llvm::find_if(old, isNamesake), unknown);
  }
}

Expr Renaming::toBefore(const Expr &after) const {
  return Substitution(std::vector<std::pair<Expr, Expr>>(before_.begin(), before_.end()))(after);
}

} // namespace cudalaunch
