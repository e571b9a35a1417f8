// What tells a finding from the others when lines move.
#pragma once

#include "lint/report/Report.h"
#include "lint/report/Sources.h"

namespace cudalaunch {

/// Baselines and code-scanning services store these, so their meaning must never change.
struct Fingerprint {
  /// As seen from the folder that the fingerprint was made for.
  std::string file;
  std::string rule, kernel;
  /// The finding's line, without white space or a `//` comment.
  std::string code;

  auto operator<=>(const Fingerprint &) const = default;
};

Fingerprint fingerprintOf(const Finding &finding, const std::string &folder, SourceLines &sources);

/// A hash for each finding. Those with equal fingerprints are told apart by their order.
std::vector<std::string> uniqueHashes(llvm::ArrayRef<Finding> findings, const std::string &folder,
                                      SourceLines &sources);

/// For each line of the file, the hash by which GitHub's code scanning follows an alert.
std::vector<std::string> lineHashesOf(const std::string &file);

} // namespace cudalaunch
