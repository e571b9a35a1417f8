// Decides which files to parse. A file that is meant to be included is read through one that
// includes it.
#pragma once

#include "lint/driver/Extraction.h"
#include "lint/facts/Facts.h"

namespace cudalaunch {

class Workspace;

struct Unit {
  FileFacts facts;
  /// False when it was parsed only for the sake of an input that it includes.
  bool isInput = true;
  /// Where `facts` holds only a part: the whole, for a KernelStore.
  std::string_view packed = {};
};

struct PackedUnit {
  std::string path;
  PackedFacts facts;
  bool isInput = true;
};

/// In the order of their paths. Files that could not be parsed go to `failures`.
std::vector<PackedUnit> parseUnits(const std::vector<std::string> &inputs, Workspace &workspace,
                                   Extraction &extraction, std::vector<Remark> &failures);

} // namespace cudalaunch
