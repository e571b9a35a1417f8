// What of a report reaches the user. A finding goes by the policy of the file that it lies in.
#pragma once

#include "lint/workspace/Changes.h"
#include "lint/workspace/Workspace.h"

namespace cudalaunch {

/// How many errors and warnings were left out, for each reason.
struct Hidden {
  int suppressed = 0, known = 0, unchanged = 0;
};

/// Applies excludes, the choice of rules, severities, NOLINT comments and baselines.
Hidden applyPolicies(Report &report, Workspace &workspace, SourceLines &sources);

/// Keeps what a change touches. With `moves`, a finding whose own line is as it was moves to the
/// line that changed: a pull request shows nothing elsewhere.
int keepChanged(Report &report, const Changes &changes, bool moves, SourceLines &sources);

/// Shows the finding at one of its other places, and says where it came from.
void moveFinding(Finding &finding, Location place);

} // namespace cudalaunch
