// What the rules about PyTorch's operators share.
#pragma once

#include "rules/support/HostProgram.h"

namespace cudalaunch {

/// The nearest function with a PyTorch tensor for a parameter: this one, or one of its callers.
const HostProgram::Function *operatorOf(const HostProgram::Function &function);

} // namespace cudalaunch
