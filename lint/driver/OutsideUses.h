#pragma once

#include "lint/driver/Units.h"
#include "lint/report/Report.h"

namespace cudalaunch {

/// A file of the project that the fix bears on, and that none of the units has read.
std::optional<std::string> findOutsideUse(const Fix &fix, llvm::ArrayRef<PackedUnit> units,
                                          Disk &disk);

/// Whether a build may link another file's kernel of that name.
bool hasOtherDefinition(const Kernel &kernel, Disk &disk);

/// A header that another include path would put in the place of one that the unit reads.
std::optional<std::string> findRivalHeader(const PackedUnit &unit, Disk &disk);

/// For a file that was taken as the whole program: a source that calls one of its launchers all the
/// same, as a plugin's entry or a test that registers itself does.
std::optional<std::string> findOutsideCaller(const FileFacts &facts, Disk &disk);

} // namespace cudalaunch
