// SARIF 2.1.0, with the optional parts that GitHub's code scanning needs.
#include "lint/report/Fingerprint.h"
#include "lint/report/Formats.h"
#include "lint/report/Ranking.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace cudalaunch {
namespace {

using Json = nlohmann::json;

std::string uriOf(llvm::StringRef path) {
  std::string uri;
  for (const char byte : path)
    uri += llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte)
               ? std::string(1, byte)
               : "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  return uri;
}

/// `[a](b)` would be a link, and braces a placeholder.
Json messageOf(llvm::StringRef message) {
  const bool looksLinked = message.contains("](");
  std::string text;
  for (const char byte : printable(message)) {
    if (looksLinked && (byte == '[' || byte == ']'))
      text += '\\';
    text.append(byte == '{' || byte == '}' ? 2 : 1, byte);
  }
  return Json{{"text", text}};
}

Json regionOf(const Span &span) {
  return Json{{"startLine", span.begin.line + 1},
              {"startColumn", span.begin.column + 1},
              {"endLine", span.end.line + 1},
              {"endColumn", span.end.column + 1}};
}

class SarifWriter {
public:
  SarifWriter(const Report &report, const ReviewOptions &options)
      : report_(report), options_(options) {}

  Json run() {
    Json rules = Json::array();
    for (const auto &[name, summary, page] : options_.rules)
      rules.push_back(Json{{"id", name},
                           {"shortDescription", Json{{"text", summary}}},
                           {"fullDescription", Json{{"text", summary}}},
                           {"help", Json{{"text", page}, {"markdown", page}}}});
    const std::vector<std::string> hashes = uniqueHashes(report_.findings, options_.root, sources_);
    Json results = Json::array();
    for (const auto &[finding, hash] : llvm::zip(report_.findings, hashes))
      if (options_.shows(finding))
        results.push_back(resultOf(finding, hash));
    return Json{{"tool", Json{{"driver", Json{{"name", "cudalaunch-lint"},
                                              {"version", options_.version},
                                              {"rules", std::move(rules)}}}}},
                {"originalUriBaseIds",
                 Json{{"SRCROOT", Json{{"uri", "file://" + uriOf(options_.root) +
                                                   (options_.root.ends_with('/') ? "" : "/")}}}}},
                {"columnKind", "utf16CodeUnits"},
                {"invocations", Json::array({invocation()})},
                {"properties", Json{{"gpu", printable(report_.gpu)}}},
                {"results", std::move(results)}};
  }

private:
  Json artifactOf(const std::string &file) const {
    return Json{{"uri", uriOf(relativePath(file, options_.root))}, {"uriBaseId", "SRCROOT"}};
  }

  Json locationOf(const Location &location) {
    Json physical{{"artifactLocation", artifactOf(location.file)}};
    if (location.isValid())
      physical["region"] = regionOf(sources_.spanOf(location));
    return Json{{"physicalLocation", std::move(physical)}};
  }

  Json resultOf(const Finding &finding, const std::string &hash) {
    Json related = Json::array();
    for (const Remark &remark : finding.related) {
      Json place = locationOf(remark.location);
      place["id"] = related.size() + 1;
      place["message"] = messageOf(remark.message);
      related.push_back(std::move(place));
    }
    Json result{{"ruleId", finding.rule},
                {"level", nameOf(finding.severity)},
                {"message", messageOf(messageWithWorth(finding))},
                {"locations", Json::array({locationOf(finding.location)})},
                {"relatedLocations", std::move(related)},
                {"partialFingerprints", Json{{"cudalaunch/v1", hash}}}};
    const auto [lines, isNew] = lineHashes_.try_emplace(finding.location.file);
    if (isNew)
      lines->second = lineHashesOf(finding.location.file);
    if (const int line = finding.location.line; line >= 1 && line <= std::ssize(lines->second))
      result["partialFingerprints"]["primaryLocationLineHash"] = lines->second[line - 1];
    // In SARIF, 100 is the highest priority.
    if (ranks_.contains(&finding))
      result["rank"] = 100.0 * static_cast<double>(ranks_.size() + 1 - ranks_.at(&finding)) /
                       static_cast<double>(ranks_.size());
    if (finding.fix && (finding.fix->isSafe || options_.unsafeFixes))
      result["fixes"] = Json::array({fixOf(*finding.fix)});
    return result;
  }

  Json fixOf(const Fix &fix) {
    std::map<std::string, Json> files;
    for (const auto &[target, replacement] : fix.edits)
      files[target.location.file].push_back(
          Json{{"deletedRegion", regionOf(sources_.spanOf(target))},
               {"insertedContent", Json{{"text", replacement}}}});
    Json changes = Json::array();
    for (auto &[file, replacements] : files)
      changes.push_back(
          Json{{"artifactLocation", artifactOf(file)}, {"replacements", std::move(replacements)}});
    return Json{{"description", messageOf(fix.description)},
                {"artifactChanges", std::move(changes)},
                {"properties", Json{{"safe", fix.isSafe}}}};
  }

  Json invocation() {
    Json notifications = Json::array();
    const auto notify = [&](const std::vector<Remark> &remarks, const char *level) {
      for (const auto &[location, message] : remarks)
        notifications.push_back(Json{{"level", level},
                                     {"message", messageOf(message)},
                                     {"locations", Json::array({locationOf(location)})}});
    };
    notify(report_.failures, "error");
    notify(report_.unanalyzed, "warning");
    notify(report_.skipped, "note");
    return Json{{"executionSuccessful", report_.failures.empty()},
                {"toolExecutionNotifications", std::move(notifications)}};
  }

  const Report &report_;
  const ReviewOptions &options_;
  SourceLines sources_;
  std::map<std::string, std::vector<std::string>> lineHashes_;
  const std::map<const Finding *, size_t> ranks_ = ranksOf(report_);
};

} // namespace

void writeSarif(const Report &report, const ReviewOptions &options, llvm::raw_ostream &out) {
  out << Json{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                          "sarif-schema-2.1.0.json"},
              {"version", "2.1.0"},
              {"runs", Json::array({SarifWriter(report, options).run()})}}
             .dump(2)
      << '\n';
}

} // namespace cudalaunch
