#pragma once

#include "lint/model/launch/Configurations.h"
#include "lint/rewrite/Rewrite.h"

#include <llvm/Support/Error.h>

namespace cudalaunch {

/// The edits, all between `<<<` and `>>>`, that make a launch follow its rewritten kernel.
llvm::Expected<std::vector<Edit>> editsFor(const Relaunch &relaunch,
                                           const Configuration &configuration);

} // namespace cudalaunch
