// The one place where a severity is made. docs/severity.md states the rule.
#pragma once

#include "rules/support/Findings.h"

namespace cudalaunch {

/// Minor or Possible is a note, Fatal and Certain an error, and all else a warning.
Severity severityOf(const Finding &finding);

/// Lowers Slow to Minor where the code hardly runs, and sets the severity.
void triage(const LaunchContext &launch, PendingFinding &pending);

/// Leaves the warning to the access that costs the time. One that costs far less, or is redundant
/// with it, becomes Minor and is listed under it.
void triageAccesses(const LaunchContext &launch, std::vector<PendingFinding> &entries);

/// Gives the merged findings their shares of a recording's time, and lowers the slow ones that have
/// next to none.
void weighByRecording(Report &report);

} // namespace cudalaunch
