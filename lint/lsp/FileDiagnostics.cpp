#include "lint/lsp/FileDiagnostics.h"

#include "lint/report/Advice.h"
#include "lint/report/Ranking.h"
#include "lint/workspace/Filters.h"
#include "lint/workspace/Suppression.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/LSP/Protocol.h>

namespace cudalaunch {
namespace {

namespace json = llvm::json;
using json::Array;
using json::Object;

Object diagnosticOf(const Span &span, Severity severity, llvm::StringRef message) {
  return Object{{"range", span},
                {"severity", std::array{3, 2, 1}[static_cast<size_t>(severity)]},
                {"source", "cudalaunch-lint"},
                {"message", printable(message)}};
}

std::string describeAccess(const AccessReport &access, const LaunchReport &launch) {
  const std::string figure =
      access.perRequest ? llvm::formatv("{0:F1} {1} a request", *access.perRequest,
                                        access.space == Space::Shared ? "wavefronts" : "sectors")
                              .str()
                        : "no figure";
  std::vector<std::string> extents;
  for (size_t axis = 0; axis < launch.block.size(); ++axis) {
    const auto extent = launch.assumedBlock ? (*launch.assumedBlock)[axis] : launch.block[axis];
    extents.push_back(extent ? std::to_string(*extent) : "?");
  }
  return llvm::formatv(
      "{0} {1} of {2} bytes: {3} with {4} {5} ({6}:{7})", nameOf(access.space), nameOf(access.kind),
      access.bytes, figure, launch.assumedBlock ? "an assumed block of" : "block",
      llvm::join(extents, "x"), displayPath(launch.location.file), launch.location.line);
}

class AnswerWriter {
public:
  AnswerWriter(const std::string &file, SourceLines &sources, const AnswerOptions &options)
      : file_(file), sources_(sources), options_(options) {}

  FileDiagnostics write(const Report &report) {
    for (const Remark &failure : report.failures)
      answer_.diagnostics.push_back(troubleOf(failure.message));
    for (Finding finding : report.findings) {
      if (finding.severity == Severity::Note && !options_.notes)
        continue;
      if (finding.location.file != file_) {
        const auto here = llvm::find_if(
            finding.related, [&](const Remark &remark) { return remark.location.file == file_; });
        if (here == finding.related.end())
          continue;
        moveFinding(finding, here->location);
      }
      add(finding);
    }
    if (options_.hovers)
      addHovers(report);
    return std::move(answer_);
  }

private:
  std::string uriOf(const std::string &file) const {
    if (const auto open = options_.uris.find(file); open != options_.uris.end())
      return open->second;
    const auto uri = llvm::expectedToOptional(llvm::lsp::URIForFile::fromFile(file));
    return uri ? uri->uri().str() : "";
  }

  Span wholeLines(const Location &location) {
    return {{location.line - 1, 0}, {sources_.spanOf(location).end.line + 1, 0}};
  }

  void add(const Finding &finding) {
    const Location &place = finding.highlight.file == file_ ? finding.highlight : finding.location;
    Object diagnostic =
        diagnosticOf(sources_.spanOf(place), finding.severity, messageWithWorth(finding));
    Array related;
    for (const auto &[location, message] : finding.related)
      related.push_back(Object{
          {"location", Object{{"uri", uriOf(location.file)}, {"range", sources_.spanOf(location)}}},
          {"message", printable(message)}});
    diagnostic["code"] = finding.rule;
    diagnostic["relatedInformation"] = std::move(related);
    answer_.diagnostics.push_back({sources_.spanOf(place), Object(diagnostic)});

    const auto offer = [&](llvm::StringRef title, bool isPreferred, Object changes) {
      answer_.actions.push_back(
          {wholeLines(place), Object{{"title", printable(title)},
                                     {"kind", "quickfix"},
                                     {"isPreferred", isPreferred},
                                     {"diagnostics", Array{Object(diagnostic)}},
                                     {"edit", Object{{"changes", std::move(changes)}}}}});
    };
    if (const std::optional<Fix> &fix = finding.fix)
      offer(fix->description + (fix->isSafe ? "" : " (may change results)"), fix->isSafe,
            changesOf(*fix));
    // A comment cannot stand between the lines of a macro.
    const int line = finding.location.line;
    if (finding.rule != kUnusedSuppression && finding.rule != kUnmatchedSuppression &&
        !sources_.lineAt({file_, line - 1}).ends_with("\\")) {
      const llvm::StringRef indent = sources_.lineAt(finding.location).take_while(llvm::isSpace);
      const Object edit{{"range", Span{{line - 1, 0}, {line - 1, 0}}},
                        {"newText", indent.str() + "// NOLINTNEXTLINE(" + finding.rule + ")\n"}};
      offer("hide " + finding.rule + " on this line", false,
            Object{{uriOf(file_), Array{Object(edit)}}});
    }
  }

  Object changesOf(const Fix &fix) {
    Object changes;
    for (const auto &[target, replacement] : fix.edits)
      changes.try_emplace(uriOf(target.location.file), Array())
          .first->second.getAsArray()
          ->push_back(Object{{"range", sources_.spanOf(target)}, {"newText", replacement}});
    return changes;
  }

  void addHovers(const Report &report) {
    std::map<Span, std::vector<std::string>> texts;
    const auto add = [&](const Span &span, llvm::StringRef text) {
      if (!llvm::is_contained(texts[span], text.rtrim()))
        texts[span].push_back(text.rtrim().str());
    };
    for (const LaunchReport &launch : report.launches) {
      if (launch.location.file == file_)
        add(wholeLines(launch.location), describeLaunch(launch));
      for (const AccessReport &access : launch.accesses)
        if (access.location.file == file_)
          add(sources_.spanOf(access.location), describeAccess(access, launch));
    }
    for (const auto &[location, message] : report.unanalyzed)
      if (location.file == file_)
        add(wholeLines(location), "not analysed: " + message);
    answer_.hovers.emplace();
    for (const auto &[span, lines] : texts)
      answer_.hovers->push_back({span, llvm::join(lines, "\n")});
  }

  const std::string &file_;
  SourceLines &sources_;
  const AnswerOptions &options_;
  FileDiagnostics answer_;
};

} // namespace

FileDiagnostics answerFor(const std::string &file, const Report &report, SourceLines &sources,
                          const AnswerOptions &options) {
  return AnswerWriter(file, sources, options).write(report);
}

FileDiagnostics::Item troubleOf(llvm::StringRef message) {
  const Span firstLine{{0, 0}, {1, 0}};
  return {firstLine, diagnosticOf(firstLine, Severity::Error, message)};
}

json::Value toJSON(const Span &span) {
  const auto position = [](Position at) {
    return Object{{"line", at.line}, {"character", at.column}};
  };
  return Object{{"start", position(span.begin)}, {"end", position(span.end)}};
}

json::Value toJSON(const FileDiagnostics::Item &item) {
  return Object{{"span", item.span}, {"payload", item.payload}};
}

json::Value toJSON(const FileDiagnostics &answer) {
  return Object{{"diagnostics", answer.diagnostics},
                {"actions", answer.actions},
                {"hovers", answer.hovers},
                {"dependencies", answer.dependencies},
                {"includer", answer.includer}};
}

bool fromJSON(const json::Value &value, Position &position, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("line", position.line) && object.map("character", position.column);
}

bool fromJSON(const json::Value &value, Span &span, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("start", span.begin) && object.map("end", span.end);
}

bool fromJSON(const json::Value &value, FileDiagnostics::Item &item, json::Path path) {
  json::ObjectMapper object(value, path);
  if (!object || !object.map("span", item.span))
    return false;
  item.payload = *value.getAsObject()->get("payload");
  return true;
}

bool fromJSON(const json::Value &value, FileDiagnostics &answer, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("diagnostics", answer.diagnostics) &&
         object.map("actions", answer.actions) && object.map("hovers", answer.hovers) &&
         object.map("dependencies", answer.dependencies) && object.map("includer", answer.includer);
}

} // namespace cudalaunch
