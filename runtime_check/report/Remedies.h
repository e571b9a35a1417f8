// Which changes remove the cause of which finding. Any other gain says nothing about the finding.
#pragma once

#include "runtime_check/report/Results.h"

namespace cudalaunch::check {

/// True of every change if `rule` is empty.
bool removesCause(const std::string &rule, const Trial &original, const Row &change);

} // namespace cudalaunch::check
