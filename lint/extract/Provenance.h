// Where the values of a kernel come from. Floats and the results of calls are Data, which says
// nothing of that, but the rules about races and uninitialised memory need two answers: whether a
// value rests on a load that may be uninitialised, and whether two threads hold different ones.
#pragma once

#include "lint/facts/Kernel.h"

#include <llvm/ADT/DenseMap.h>

namespace cudalaunch {

class Provenance {
public:
  /// The Origin that a load from shared memory or a shuffle sets is that of the value.
  void setOrigin(const Expr &value, const Expr &origin);
  /// As Access::origin.
  Expr originOf(const Expr &value);
  bool hasOrigins() const { return !origins_.empty(); }

  /// The value differs where `source`, an address or an integer, does.
  void setSource(const Expr &value, const Expr &source);
  /// As Access::source, once the loops are solved. Data if an input is not traced.
  Expr sourceOf(const Expr &value, llvm::function_ref<bool(const Expr &)> isGlobal) const;
  /// To be rewritten as loops are solved.
  std::vector<Expr> sources;

  /// The result is an unknown that is computed from the inputs alone.
  void derive(const Expr &result, llvm::ArrayRef<Expr> inputs);

private:
  llvm::DenseMap<uint64_t, Expr> origins_;
  /// Into `sources`.
  llvm::DenseMap<uint64_t, size_t> indices_;
};

} // namespace cudalaunch
