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
  /// Whether conditional text in the kernel, its helpers or their macros names a thread or a warp.
  bool mayMapThreadsOtherwise(Function kernel);

private:
  class Search;
  /// With the function that makes it.
  using Call = std::pair<Function, const clang::CallExpr *>;

  /// Counts a search from the place. Past their limit, it stands for what was not searched.
  std::optional<Remark> pastLimit(clang::SourceLocation place);
  bool isInFunction(clang::SourceLocation place);
  llvm::ArrayRef<Call> callsOf(Function callee);

  Program &program_;
  Conditionals conditionals_;
  llvm::DenseMap<clang::SourceLocation, bool> inFunction_;
  std::unordered_map<Function, std::vector<Call>> calls_;
  llvm::DenseMap<clang::SourceLocation, int> searches_;
  size_t indexed_ = 0;
};

} // namespace cudalaunch
