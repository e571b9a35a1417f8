// The library calls with which a warp or a block moves a tile: CUB's and wmma's.
#pragma once

#include "lint/extract/Walker.h"

namespace cudalaunch {

/// Each adds the call's accesses, and is false if it has a form that is not modelled.
bool recordTile(Walker &walker, const CallSite &call, const lib::Tile &model);
bool recordFragment(Walker &walker, const CallSite &call, const lib::Fragment &model);

/// The size of the block that the type of a CUB collective is made for; 0 if it names none.
int64_t blockThreadsOf(const CallSite &call);

/// `memcpy_async` by a tile of so many lanes, or for 0 by the block.
bool recordGroupCopy(Walker &walker, const CallSite &call, int64_t lanes);

/// As Collective::storage, for the object that a method is called on.
Expr storageOf(Walker &walker, const CallSite &call);

} // namespace cudalaunch
