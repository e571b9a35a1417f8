// What the rules about PyTorch's operators share.
#pragma once

#include "rules/support/HostProgram.h"

namespace cudalaunch {

/// The nearest function with a PyTorch tensor for a parameter: this one, or one of its callers.
const HostProgram::Function *operatorOf(const HostProgram::Function &function);

/// An extension mostly has the same fault in all its operators. Adds the finding, or else its place
/// to the one of that file which has the same `dedupKey` and confidence.
void addOncePerFile(std::vector<Finding> &findings, Finding finding);

} // namespace cudalaunch
