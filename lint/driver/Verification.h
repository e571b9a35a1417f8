// No fix reaches the user as safe before it has been proved on the edited text.
#pragma once

#include "lint/driver/Units.h"
#include "lint/report/Report.h"

namespace cudalaunch {

/// Texts by real path.
using Texts = std::map<std::string, std::string>;

struct VerificationInput {
  /// The run's units, as they were analysed.
  llvm::ArrayRef<PackedUnit> units;
  /// Parses those of the sources that it can, with the texts in place of the files.
  std::function<std::map<std::string, PackedFacts>(const std::set<std::string> &sources,
                                                   const Texts &)>
      parse;
  /// The texts that the units were made from, where they are not those on disk.
  Texts unsaved;
  Disk &disk;
  WorkerOptions workers;
  /// Runs the rules on some units.
  std::function<std::optional<Report>(llvm::ArrayRef<PackedUnit>)> analyze;

  /// The file with the fixes applied, unless it has changed since it was analysed.
  std::optional<std::string> edit(const std::string &file, llvm::ArrayRef<const Fix *> fixes) const;
};

/// Applies the safe fixes in memory, and parses and compares again. A fix that is not proven
/// becomes unsafe, and one that is refuted is dropped. Either way its finding says why.
void verifyFixes(Report &report, const VerificationInput &input);

} // namespace cudalaunch
