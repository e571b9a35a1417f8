// Which changes remove the cause of which finding. Any other gain says nothing about the finding.
#pragma once

#include "runtime_check/report/Results.h"

namespace cudalaunch::check {

/// True of every change if the finding has no rule.
bool removesCause(const Finding &finding, const Trial &original, const Row &change);

} // namespace cudalaunch::check
