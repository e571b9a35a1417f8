#pragma once

#include "lint/driver/Analysis.h"
#include "lint/report/Fixes.h"
#include "lint/report/Formats.h"

#include <llvm/Support/Error.h>

namespace cudalaunch {

enum class Format : uint8_t { Text, Json };

struct Options {
  std::vector<std::string> paths;
  std::string explain;
  bool listRules = false;
  Format format = Format::Text;
  TextOptions text;
  bool color = false;
  /// Nothing when no finding fails the run.
  std::optional<Severity> failOn;
  bool failOnUnanalyzed = false;
  bool fix = false, diff = false;
  FixOptions fixes;
  ParseOptions parse;
  WorkerOptions workers;
  AnalysisOptions analysis;
};

/// Exits after `--help` and `--version`.
llvm::Expected<Options> readOptions(llvm::ArrayRef<const char *> arguments);

} // namespace cudalaunch
