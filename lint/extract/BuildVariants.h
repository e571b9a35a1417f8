// Whether a kernel or a launch is the same under every choice of macros. One parse sees one build,
// and a fix must hold in all of them.
#pragma once

#include "lint/extract/Conditionals.h"
#include "lint/extract/Program.h"

namespace cudalaunch {

class BuildVariants {
public:
  explicit BuildVariants(Program &program);

  /// Each gives a place that another build may read differently, if the code rests on one.
  std::optional<Remark> dependenceOf(Function kernel);
  std::optional<Remark> dependenceOf(const clang::CUDAKernelCallExpr &launch, Function owner);

private:
  class Search;

  Program &program_;
  Conditionals conditionals_;
};

} // namespace cudalaunch
