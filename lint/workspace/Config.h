// .cudalaunch.toml. docs/configuration.md describes the keys; never rename or remove one.
#pragma once

#include "lint/model/launch/Settings.h"
#include "lint/report/Report.h"

#include <functional>

namespace cudalaunch {

constexpr llvm::StringRef kConfigName = ".cudalaunch.toml";
/// In place of a path: do not look for such a file.
constexpr llvm::StringRef kNone = "none";

/// All that a user can say about one file.
struct Policy {
  Settings settings;
  /// Already in Clang's spelling.
  std::vector<std::string> flags = {};
  std::vector<std::string> codegenFlags = {};
  /// The compute capabilities that those flags name.
  std::set<int> targets = {};
  /// A folder or a file. Empty to search for one.
  std::string database = {};
  bool isExcluded = false;
  std::map<std::string, Severity> severities = {};
  std::string baseline = {};
  bool reportsUnusedSuppressions = false;
  /// Nothing when no finding fails the run.
  std::optional<Severity> failOn = Severity::Warning;
};

/// One key of a config, or one option.
using PolicyChange = std::function<void(Policy &)>;

/// Adds compiler flags, nvcc's or Clang's, whose paths start at `folder`.
llvm::Expected<PolicyChange> addFlags(llvm::ArrayRef<std::string> flags, const std::string &folder);

class Config {
public:
  /// An error names the file, the line and the cause.
  static llvm::Expected<Config> load(const std::string &path);

  void applyTo(Policy &policy, llvm::StringRef file) const;

  struct Section {
    /// Takes a path that starts at the config's folder. Empty for every file.
    std::function<bool(llvm::StringRef)> covers;
    std::vector<PolicyChange> changes;
  };

private:
  std::string folder_;
  std::vector<Section> sections_;
};

} // namespace cudalaunch
