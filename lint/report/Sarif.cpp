// SARIF 2.1.0, with the optional parts that GitHub's code scanning needs.
#include "lint/report/Fingerprint.h"
#include "lint/report/Formats.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace cudalaunch {
namespace {

using llvm::json::Array;
using llvm::json::Object;

std::string uriOf(llvm::StringRef path) {
  std::string uri;
  for (const char byte : path)
    uri += llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte)
               ? std::string(1, byte)
               : "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  return uri;
}

/// `[a](b)` would be a link, and braces a placeholder.
Object messageOf(llvm::StringRef message) {
  const bool looksLinked = message.contains("](");
  std::string text;
  for (const char byte : printable(message)) {
    if (looksLinked && (byte == '[' || byte == ']'))
      text += '\\';
    text.append(byte == '{' || byte == '}' ? 2 : 1, byte);
  }
  return Object{{"text", text}};
}

Object regionOf(const Span &span) {
  return Object{{"startLine", span.begin.line + 1},
                {"startColumn", span.begin.column + 1},
                {"endLine", span.end.line + 1},
                {"endColumn", span.end.column + 1}};
}

class SarifWriter {
public:
  SarifWriter(const Report &report, const ReviewOptions &options)
      : report_(report), options_(options) {}

  Object run() {
    Array rules;
    for (const auto &[name, summary, page] : options_.rules)
      rules.push_back(Object{{"id", name},
                             {"shortDescription", Object{{"text", summary}}},
                             {"fullDescription", Object{{"text", summary}}},
                             {"help", Object{{"text", page}, {"markdown", page}}}});
    const std::vector<std::string> hashes = uniqueHashes(report_.findings, options_.root, sources_);
    Array results;
    for (const auto &[finding, hash] : llvm::zip(report_.findings, hashes))
      if (options_.shows(finding))
        results.push_back(resultOf(finding, hash));
    return Object{
        {"tool", Object{{"driver", Object{{"name", "cudalaunch-lint"},
                                          {"version", options_.version},
                                          {"rules", std::move(rules)}}}}},
        {"originalUriBaseIds",
         Object{{"SRCROOT", Object{{"uri", "file://" + uriOf(options_.root) +
                                               (options_.root.ends_with('/') ? "" : "/")}}}}},
        {"columnKind", "utf16CodeUnits"},
        {"invocations", Array{invocation()}},
        {"properties", Object{{"gpu", printable(report_.gpu)}}},
        {"results", std::move(results)}};
  }

private:
  Object artifactOf(const std::string &file) const {
    return Object{{"uri", uriOf(relativePath(file, options_.root))}, {"uriBaseId", "SRCROOT"}};
  }

  Object locationOf(const Location &location) {
    Object physical{{"artifactLocation", artifactOf(location.file)}};
    if (location.isValid())
      physical["region"] = regionOf(sources_.spanOf(location));
    return Object{{"physicalLocation", std::move(physical)}};
  }

  Object resultOf(const Finding &finding, const std::string &hash) {
    Array related;
    for (const Remark &remark : finding.related) {
      Object place = locationOf(remark.location);
      place["id"] = related.size() + 1;
      place["message"] = messageOf(remark.message);
      related.push_back(std::move(place));
    }
    Object result{{"ruleId", finding.rule},
                  {"level", nameOf(finding.severity)},
                  {"message", messageOf(finding.message)},
                  {"locations", Array{locationOf(finding.location)}},
                  {"relatedLocations", std::move(related)},
                  {"partialFingerprints", Object{{"cudalaunch/v1", hash}}}};
    if (finding.fix && (finding.fix->isSafe || options_.unsafeFixes))
      result["fixes"] = Array{fixOf(*finding.fix)};
    return result;
  }

  Object fixOf(const Fix &fix) {
    std::map<std::string, Array> files;
    for (const auto &[target, replacement] : fix.edits)
      files[target.location.file].push_back(
          Object{{"deletedRegion", regionOf(sources_.spanOf(target))},
                 {"insertedContent", Object{{"text", replacement}}}});
    Array changes;
    for (auto &[file, replacements] : files)
      changes.push_back(Object{{"artifactLocation", artifactOf(file)},
                               {"replacements", std::move(replacements)}});
    return Object{{"description", messageOf(fix.description)},
                  {"artifactChanges", std::move(changes)},
                  {"properties", Object{{"safe", fix.isSafe}}}};
  }

  Object invocation() {
    Array notifications;
    const auto notify = [&](const std::vector<Remark> &remarks, const char *level) {
      for (const auto &[location, message] : remarks)
        notifications.push_back(Object{{"level", level},
                                       {"message", messageOf(message)},
                                       {"locations", Array{locationOf(location)}}});
    };
    notify(report_.failures, "error");
    notify(report_.unanalyzed, "warning");
    notify(report_.skipped, "note");
    return Object{{"executionSuccessful", report_.failures.empty()},
                  {"toolExecutionNotifications", std::move(notifications)}};
  }

  const Report &report_;
  const ReviewOptions &options_;
  SourceLines sources_;
};

} // namespace

void writeSarif(const Report &report, const ReviewOptions &options, llvm::raw_ostream &out) {
  llvm::json::OStream(out, 2).value(
      Object{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                         "sarif-schema-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{SarifWriter(report, options).run()}}});
  out << '\n';
}

} // namespace cudalaunch
