// Values for what the code leaves open, for one trial of a launch.
#pragma once

#include "lint/model/launch/Binding.h"

namespace cudalaunch {

/// How far each symbol has been lowered, because a larger value took an access out of its array.
using Shrinkage = std::map<Expr, size_t>;

/// Values for the block's symbols that give it a legal shape, the usual ones first. An extent that
/// the code does not show is 1 where the kernel never looks at that axis.
std::vector<std::pair<Values, Shape>> blocksFor(const Instance &launch);

class Sizes {
public:
  /// Trials of different parity put any two symbols in opposite orders.
  Sizes(const Launch &launch, const Values &ofBlock, const Shrinkage &shrinkage, int trial);

  /// For a leaf, or for any expression that is to be taken as a size of its own.
  int64_t valueOf(const Expr &symbol);
  /// What is loaded from so many bytes into the array. It rises with them, as offsets do.
  int64_t loadedFrom(const Expr &root, int64_t offset);
  std::optional<int64_t> evaluate(const Expr &value);
  /// Whether the launch rounds the grid up from it, and so expects any value.
  bool isArbitrary(const Expr &symbol) const { return arbitrary_.contains(symbol); }
  /// Asks for smaller values of its symbols in the next trial.
  void shrink(const Expr &value);

  bool isUsed() const { return !values_.empty(); }
  const std::set<Expr> &tooLarge() const { return tooLarge_; }
  /// "n = 1101", for the named symbols in the expressions.
  std::string describe(std::span<const Expr> values) const;

private:
  const Launch &launch_;
  const Shrinkage &shrinkage_;
  int trial_;
  std::map<Expr, int64_t> values_;
  std::set<Expr> arbitrary_, tooLarge_;
};

} // namespace cudalaunch
