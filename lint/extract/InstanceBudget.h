// Bounds the work on a kernel template with hundreds of large instances. Those that are walked are
// spread evenly over all.
#pragma once

#include "lint/extract/Program.h"

namespace cudalaunch {

class InstanceBudget {
public:
  explicit InstanceBudget(const llvm::SetVector<Function> &kernels) {
    for (const Function kernel : kernels)
      ++templates_[patternOf(kernel)].instances;
  }

  /// To be asked once for each kernel, in order.
  bool allows(Function kernel) {
    constexpr int64_t kMaxSteps = 3'000'000;
    Spending &one = templates_[patternOf(kernel)];
    ++one.asked;
    // The first may be the largest, so a part of the steps is free of the pace.
    return (one.steps - kMaxSteps / 4) * std::max(one.instances, one.asked) <=
           kMaxSteps * one.asked;
  }
  void spend(Function kernel, int64_t steps) { templates_[patternOf(kernel)].steps += steps; }

private:
  struct Spending {
    int64_t instances = 0, asked = 0, steps = 0;
  };

  static Function patternOf(Function kernel) {
    const Function pattern = kernel->getTemplateInstantiationPattern();
    return pattern ? pattern : kernel;
  }

  llvm::DenseMap<Function, Spending> templates_;
};

} // namespace cudalaunch
