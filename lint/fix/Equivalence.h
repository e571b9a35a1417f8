// The proof behind a safe fix: the facts of the edited text, held against those of the original.
#pragma once

#include "lint/facts/Facts.h"

namespace cudalaunch {

/// Why an edited file is not proven to compute what the original does.
struct Objection {
  /// Whether the edit is known to be wrong. Then `text` says how, and else what must hold.
  bool refutes = false;
  std::string text;
};

/// Finds a kernel of another file by its key.
using KernelLookup = std::function<const Kernel *(const std::string &)>;

/// Nothing if the edited file parses no worse, every launch in it is legal, and its threads do the
/// same work. It takes nothing on trust from the transform that made the edit.
std::optional<Objection> compareFacts(const FileFacts &before, const FileFacts &after,
                                      const KernelLookup &findElsewhere);

} // namespace cudalaunch
