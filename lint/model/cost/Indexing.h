// What the compiler makes of the index arithmetic in a loop.
#pragma once

#include "lint/facts/Kernel.h"

namespace cudalaunch {

/// Whether the threads that get there are picked by a variable that its loop halves or doubles.
bool thinsOut(const Context &context);

/// The part of it that is left where the iterations of an unrolled loop share the rest.
double unfoldedShareOf(const Context &context, const Kernel &kernel);

/// A scheduler's cycles to work the address out anew. None where it steps a pointer instead.
double addressingCyclesOf(const Access &access, const Kernel &kernel);

} // namespace cudalaunch
