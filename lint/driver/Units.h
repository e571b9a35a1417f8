// Decides which files to parse. A file that is meant to be included is read through one that
// includes it.
#pragma once

#include "lint/analysis/Unit.h"
#include "lint/driver/Extraction.h"
#include "lint/facts/Facts.h"

namespace cudalaunch {

class Workspace;

struct PackedUnit {
  std::string path;
  PackedFacts facts;
  bool isInput = true;
};

/// In the order of their paths. Files that could not be parsed go to `failures`.
std::vector<PackedUnit> parseUnits(const std::vector<std::string> &inputs, Workspace &workspace,
                                   Extraction &extraction, std::vector<Remark> &failures);

inline bool reads(const PackedUnit &unit, const std::string &file) {
  return unit.path == file || llvm::is_contained(unit.facts.includes, file);
}

} // namespace cudalaunch
