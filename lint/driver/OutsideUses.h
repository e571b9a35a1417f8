#pragma once

#include "lint/driver/Units.h"
#include "lint/report/Report.h"

namespace cudalaunch {

/// A file of the project that the fix bears on, and that none of the units has read.
std::optional<std::string> findOutsideUse(const Fix &fix, llvm::ArrayRef<PackedUnit> units,
                                          Disk &disk);

} // namespace cudalaunch
