// Turns a library function's meaning into values and operations. Its body was skipped while
// parsing.
#pragma once

#include "lint/extract/Walker.h"

namespace cudalaunch {

/// The call's value, if its model gives one and so does all that the call does.
std::optional<Expr> evalLibraryCall(Walker &walker, const CallSite &call);

/// Adds the operations of any other call in a kernel that the walk does not enter.
void recordCall(Walker &walker, const CallSite &call, const Expr &result);

/// The size of a tile of cooperative groups. A tile of a tile does not divide the block.
std::optional<int64_t> tileSize(const clang::CXXRecordDecl &group, bool mustDivideBlock);

/// For a query whose answer is one number. `lanes` is the size of a tile.
Expr numberOf(Walker &walker, const lib::GroupQuery &query, int64_t lanes);

} // namespace cudalaunch
