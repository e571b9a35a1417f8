// The sizes of PyTorch's tensors, which tie a grid to the guards and accessors of its kernel.
#pragma once

#include "lint/extract/Cursor.h"

namespace cudalaunch {

class Walker;
struct CallSite;

/// In the stand-in for PyTorch a tensor is one pointer, which its copies share.
class Tensors {
public:
  explicit Tensors(Walker &walker) : w_(walker) {}

  std::optional<Expr> make(const CallSite &call);
  std::optional<Expr> sizeOf(const CallSite &call);
  Expr typeOf(const Expr &tensor);
  /// Under a dispatch on one tensor's type, a size that follows another's is unknown: callers keep
  /// the two in step.
  void forgetOtherTypes(Launch &launch);
  /// Whether the path so far says that a tensor holds doubles.
  bool areDoubles() const;

private:
  Expr shapeOf(const Expr &tensor);
  std::optional<Expr> caseOf(const Expr &type) const;

  Walker &w_;
  /// The tensor that each one took its sizes from, and the sizes where the code shows them.
  std::map<Expr, Expr> models_;
  std::map<Expr, std::vector<Expr>> sizes_;
  std::set<Expr> types_;
};

} // namespace cudalaunch
