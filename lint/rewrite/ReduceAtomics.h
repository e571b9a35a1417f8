// Threads that apply an atomic to one address fold their values first, and each block applies one.
#pragma once

#include "lint/rewrite/Rewrite.h"

namespace cudalaunch {

/// Those that all threads of a block apply to one address, and whose results are unused.
std::vector<const Access *> reducibleAtomics(const Source &source);

/// Adds the reduction of all of them to a rewrite.
void reduceAtomics(const Source &source, Rewrite &rewrite, Editor &editor);

} // namespace cudalaunch
