// From parsed units to the report: models every configuration, runs the rules, and merges what
// several configurations or files say about one place.
#pragma once

#include "lint/analysis/Unit.h"
#include "lint/model/launch/Settings.h"
#include "lint/report/Report.h"

namespace cudalaunch {

class Cache;

struct AnalysisOptions {
  Settings settings;
  /// For the files whose settings differ, by path. A launch goes by the file that it is written in,
  /// or else by the source that includes that file.
  std::map<std::string, Settings> settingsByFile = {};
  /// The nvcc to ask for registers and spills, if they are wanted.
  std::optional<std::string> nvcc = {};
  /// The file in which cudalaunch-check left its measurements, if any.
  std::string measurements = {};
  /// Whether every launch gets its candidates, and not only those that a finding needs them for.
  bool advisesAll = true;
  unsigned threads = 1;

  const Settings &settingsOf(const std::string &file) const {
    const auto found = settingsByFile.find(file);
    return found == settingsByFile.end() ? settings : found->second;
  }
  /// `settings` holds the rules that any file selects.
  bool selects(std::string_view rule, const std::string &file) const {
    return settingsOf(file).rules.contains(std::string(rule));
  }
};

/// What nvcc refuses, and measurements that cannot be read, go to the report's `failures`.
Report analyze(const std::vector<std::string> &inputs, std::vector<Unit> units,
               const AnalysisOptions &options, const Cache *cache = nullptr);

} // namespace cudalaunch
