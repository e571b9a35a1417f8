// Answers, for any file, how to parse it and how to judge it. The command line goes before the
// nearest config, and that before the compile database.
#pragma once

#include "lint/parse/ParseOptions.h"
#include "lint/workspace/Baseline.h"
#include "lint/workspace/CompileDatabase.h"
#include "lint/workspace/Config.h"

namespace cudalaunch {

struct WorkspaceOptions {
  /// One config for every file, or "none". Empty for the nearest.
  std::string config;
  /// The toolkit's root, or "none". Empty for the compile command's, or else one that is found.
  std::string toolkit;
  std::vector<PolicyChange> changes;
};

/// Reads each of its files once. One that cannot be used counts as absent and leaves a problem.
class Workspace {
public:
  explicit Workspace(WorkspaceOptions options) : options_(std::move(options)) {}

  const Policy &policyFor(const std::string &file);
  const CompileDatabase *databaseFor(const std::string &file);
  const Baseline *baselineFor(const std::string &file);

  /// Whether it is compiled on its own, as opposed to being included.
  bool isSource(const std::string &file);
  llvm::Expected<ParseOptions> parseOptionsFor(const std::string &source);
  /// For a file that is compiled as a part of `source`.
  Settings settingsFor(const std::string &file, const std::string &source);

  const std::set<std::string> &problems() const { return problems_; }
  /// Every path that an answer depended on, whether or not a file lay there.
  const std::set<std::string> &consulted() const { return consulted_; }

private:
  std::optional<std::string> firstOf(const std::vector<std::string> &places);
  template <class T>
  const T *load(std::map<std::string, std::optional<T>> &loaded, const std::string &path);
  llvm::Expected<CompilerFlags> flagsFor(const std::string &source);

  WorkspaceOptions options_;
  std::map<std::string, Policy> policies_;
  std::map<std::string, CompilerFlags> flags_;
  std::map<std::string, std::optional<Config>> configs_;
  std::map<std::string, std::optional<CompileDatabase>> databases_;
  std::map<std::string, std::optional<Baseline>> baselines_;
  std::set<std::string> problems_, consulted_;
};

} // namespace cudalaunch
