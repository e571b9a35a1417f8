// The fix of a bug changes what the program does, so the proof is that its finding is gone.
#pragma once

#include "lint/driver/Verification.h"

namespace cudalaunch {

/// Applies the fixes with `mustRemoveFinding` in memory, and runs the rules again. Drops each whose
/// finding is still there, or that brings a compiler error or another bug into its kernel.
void verifyRemedies(Report &report, const VerificationInput &input);

} // namespace cudalaunch
