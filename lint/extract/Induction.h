// Turns "what one iteration does to a variable" into the variable's value in iteration k.
#pragma once

#include "lint/facts/Kernel.h"

namespace cudalaunch {

/// Pairs each placeholder with its closed form in `counter`: sums, products, shifts and quotients
/// by what the loop does not change. Any other keeps its placeholder, or becomes an Unknown when it
/// is the same for all threads.
std::vector<std::pair<Expr, Expr>> solve(std::vector<Recurrence> recurrences, const Expr &counter);

/// The first iteration that does not continue, if constants alone give it.
std::optional<int64_t> constantTrips(const Expr &continues, const Expr &counter, int64_t most);

} // namespace cudalaunch
