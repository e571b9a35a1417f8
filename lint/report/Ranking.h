// Which findings matter most, and which are not worth saying again.
#pragma once

#include "lint/report/Report.h"

namespace cudalaunch {

/// Errors, then wrong results, then what saves the most time, and last the notes.
std::vector<const Finding *> worstFirst(const Report &report);
/// The place in that order of each error and warning, from 1.
std::map<const Finding *, size_t> ranksOf(const Report &report);

/// "41% of GPU time; this change saves about 30% of it". Empty without a recording.
std::string worthOf(const Finding &finding);
/// The message, and then that.
std::string messageWithWorth(const Finding &finding);
/// "41%", or "under 1%".
std::string shareText(double share);

/// Of the common findings of one rule and severity, keeps the first of each file, with the places
/// and the edits of the others.
void foldCommon(Report &report);

} // namespace cudalaunch
