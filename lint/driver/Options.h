#pragma once

#include "lint/analysis/Analysis.h"
#include "lint/report/Fixes.h"
#include "lint/report/Formats.h"
#include "lint/workers/Workers.h"
#include "lint/workspace/Workspace.h"

#include <llvm/Support/Error.h>

namespace cudalaunch {

enum class Format : uint8_t { Text, Json, Sarif, Github, Gitlab };

struct Options {
  /// Empty for every CUDA file of the compile database.
  std::vector<std::string> paths;
  std::string explain;
  bool listRules = false, servesEditor = false;
  Format format = Format::Text;
  TextOptions text;
  bool color = false;
  bool failOnUnanalyzed = false, mergesLaunches = false;
  bool fix = false, diff = false;
  FixOptions fixes;
  /// Of `--set`.
  std::vector<std::string> sizeNames;
  std::string changedSince;
  /// Where to record the findings.
  std::string newBaseline;
  /// Empty for no cache.
  std::string cacheFolder;
  uint64_t cacheBytes = 0;
  WorkspaceOptions workspace;
  WorkerOptions workers;
  /// Without the settings, which the workspace gives for each file.
  AnalysisOptions analysis;
};

} // namespace cudalaunch
