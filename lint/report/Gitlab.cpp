// GitLab's Code Quality report.
#include "lint/report/Fingerprint.h"
#include "lint/report/Formats.h"

#include <llvm/Support/JSON.h>

namespace cudalaunch {

void writeGitlab(const Report &report, const ReviewOptions &options, llvm::raw_ostream &out) {
  using llvm::json::Object;
  constexpr std::array kSeverities{"info", "major", "critical"};
  SourceLines sources;
  const std::vector<std::string> hashes = uniqueHashes(report.findings, options.root, sources);
  llvm::json::Array issues;
  for (const auto &[finding, hash] : llvm::zip(report.findings, hashes))
    if (options.shows(finding))
      issues.push_back(
          Object{{"description", printable(finding.message)},
                 {"check_name", finding.rule},
                 {"fingerprint", hash},
                 {"severity", kSeverities[static_cast<size_t>(finding.severity)]},
                 {"location",
                  Object{{"path", printable(relativePath(finding.location.file, options.root))},
                         {"lines", Object{{"begin", finding.location.line}}}}}});
  llvm::json::OStream(out, 2).value(std::move(issues));
  out << '\n';
}

} // namespace cudalaunch
