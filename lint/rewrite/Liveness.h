#pragma once

#include "lint/rewrite/Source.h"

namespace cudalaunch {

/// Whether the node may read the value that the variable has before it.
bool isLiveInto(const Source &source, int node, int variable);
/// Whether later code may read the value that the variable has after the node.
bool isLiveAfter(const Source &source, int node, int variable);
/// Whether the variable is surely 0 when the statement starts.
bool isZeroBefore(const Source &source, int node, int variable);

} // namespace cudalaunch
