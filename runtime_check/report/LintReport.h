// The linter's JSON report, as far as the checker uses it.
#pragma once

#include "runtime_check/core/Plan.h"

namespace cudalaunch::check {

struct Finding {
  std::string rule;
  bool isNote = false;
  std::string file = {};
  int line = 0, column = 0;
  std::string message = {}, kernel = {};
  std::vector<int> sites = {};
  /// If the linter gives a range, its two ends.
  std::optional<double> predicted = {}, predictedAtMost = {};
  /// That of the rewrite which it recommends.
  std::string transform = {};
};

struct LintReport {
  /// What relative paths are relative to.
  std::string directory;
  std::string gpu = {};
  std::vector<std::string> files = {};
  std::vector<Finding> findings = {};
  /// The launches, then the kernels that nothing launches.
  std::vector<Site> sites = {};
};

/// `name` is for the error, if `text` is no report.
LintReport parseLintReport(const std::string &text, const std::string &name);

/// Keeps the findings that a timing can settle, and marks the sites that they are about.
void selectFindings(LintReport &report, bool notes, bool allSites);

} // namespace cudalaunch::check
