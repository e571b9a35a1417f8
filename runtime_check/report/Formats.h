// One function for each form of the results.
#pragma once

#include "runtime_check/core/Card.h"
#include "runtime_check/core/Recording.h"
#include "runtime_check/report/Results.h"

namespace cudalaunch::check {

std::string toText(const Results &results, bool color);
std::string toJson(const Results &results);
/// One page that needs no other file and runs no script.
std::string toHtml(const Results &results);

/// The profile that `cudalaunch-lint --gpu` reads.
std::string toProfile(const Card &card);
/// For `cudalaunch-lint --recording`.
std::string toJson(const Recording &recording);

} // namespace cudalaunch::check
