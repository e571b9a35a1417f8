// Compares the values of two parses of nearly the same text, which number their unknowns apart.
#pragma once

#include "lint/facts/Kernel.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace cudalaunch {

class Renaming {
public:
  /// Whether the two are equal but for the ids of their unknowns, which this then pairs up.
  bool match(const Expr &before, const Expr &after);
  bool match(const std::map<int64_t, Expr> &before, const std::map<int64_t, Expr> &after);

  /// Pairs those that `match` has not met, where their ids or their names leave no doubt.
  void pairRest(std::span<const Expr> before, std::span<const Expr> after);

  /// The value of the second parse, with the unknowns of the first.
  Expr toBefore(const Expr &after) const;

private:
  std::map<Expr, Expr> before_;
  std::set<Expr> taken_;
  llvm::DenseSet<std::pair<uint64_t, uint64_t>> matched_;
};

} // namespace cudalaunch
