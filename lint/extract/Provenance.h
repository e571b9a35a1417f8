// Where the values of a kernel come from. Floats and the results of calls are Data, which says
// nothing of that, but the rules need three answers: whether a value rests on a load that may be
// uninitialised, whether two threads hold different ones, and whether a compiler can know it.
#pragma once

#include "lint/facts/Kernel.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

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

  /// Whether it surely rests on an index, a parameter or memory, and so is no constant to a
  /// compiler.
  bool isRunTime(const Expr &value) const;
  void setRunTime(const Expr &value) { runTime_.insert(value.hash()); }

  /// The result is an unknown that is computed from the inputs alone.
  void derive(const Expr &result, llvm::ArrayRef<Expr> inputs);

private:
  llvm::DenseMap<uint64_t, Expr> origins_;
  /// Into `sources`.
  llvm::DenseMap<uint64_t, size_t> indices_;
  llvm::DenseSet<uint64_t> runTime_;
};

} // namespace cudalaunch
