#pragma once

#include "lint/report/Report.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalaunch {

struct TextOptions {
  bool notes = false;
  bool compilerErrors = false;
  bool advice = false;
};

/// Uses colour if the stream has it.
void writeText(const Report &report, const TextOptions &options, llvm::raw_ostream &out);
void writeJson(const Report &report, llvm::raw_ostream &out);

struct RuleDescription {
  llvm::StringRef name, summary, page;
};

/// For the formats that a code review service reads.
struct ReviewOptions {
  /// The folder that paths start at.
  std::string root;
  bool notes = false, unsafeFixes = false;
  /// The tool's.
  std::string version;
  std::vector<RuleDescription> rules;

  bool shows(const Finding &finding) const { return notes || finding.severity != Severity::Note; }
};

void writeSarif(const Report &report, const ReviewOptions &options, llvm::raw_ostream &out);
void writeGitlab(const Report &report, const ReviewOptions &options, llvm::raw_ostream &out);
void writeGithub(const Report &report, const ReviewOptions &options, llvm::raw_ostream &out);
void writeGithubSummary(const Report &report, const ReviewOptions &options, llvm::raw_ostream &out);

} // namespace cudalaunch
