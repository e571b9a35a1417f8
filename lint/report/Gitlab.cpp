// GitLab's Code Quality report.
#include "lint/report/Fingerprint.h"
#include "lint/report/Formats.h"

#include <nlohmann/json.hpp>

namespace cudalaunch {

void writeGitlab(const Report &report, const ReviewOptions &options, llvm::raw_ostream &out) {
  using Json = nlohmann::json;
  constexpr std::array kSeverities{"info", "major", "critical"};
  SourceLines sources;
  const std::vector<std::string> hashes = uniqueHashes(report.findings, options.root, sources);
  Json issues = Json::array();
  for (const auto &[finding, hash] : llvm::zip(report.findings, hashes))
    if (options.shows(finding))
      issues.push_back(Json{
          {"description", printable(finding.message)},
          {"check_name", finding.rule},
          {"fingerprint", hash},
          {"severity", kSeverities[static_cast<size_t>(finding.severity)]},
          {"location", Json{{"path", printable(relativePath(finding.location.file, options.root))},
                            {"lines", Json{{"begin", finding.location.line}}}}}});
  out << issues.dump(2) << '\n';
}

} // namespace cudalaunch
