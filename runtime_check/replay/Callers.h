// The source lines on this thread's call stack, from the program's debug information.
#pragma once

#include "runtime_check/core/Matching.h"

namespace cudalaunch::check {

/// Innermost first. Code built without -g has none, nor has any where addr2line is missing.
std::vector<SourceLine> callers();

} // namespace cudalaunch::check
