// The findings that a project has accepted for now.
#pragma once

#include "lint/report/Fingerprint.h"

#include <llvm/Support/Error.h>

namespace cudalaunch {

class Baseline {
public:
  static llvm::Expected<Baseline> load(const std::string &path);

  /// Records the report's findings. What the file already says of other sources is kept.
  static llvm::Error write(const std::string &path, const Report &report, SourceLines &sources);

  /// Whether it holds the finding, at least as severe. Each entry answers once.
  bool consume(const Finding &finding, SourceLines &sources);

private:
  std::string folder_;
  std::multimap<Fingerprint, Severity> entries_;
};

} // namespace cudalaunch
