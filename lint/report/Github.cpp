// GitHub Actions: annotations as workflow commands, and the step's summary as Markdown.
#include "lint/report/Formats.h"
#include "lint/report/Ranking.h"
#include "lint/report/Sources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

// GitHub cuts a message at 4,096 characters, and drops a summary of over 1 MiB whole.
constexpr size_t kMaxMessageBytes = 4000;
constexpr size_t kMaxSummaryBytes = 1'000'000;

/// GitHub shows only the first ten annotations of each level.
std::vector<const Finding *> shownOf(const Report &report, const ReviewOptions &options) {
  std::vector<const Finding *> findings = worstFirst(report);
  std::erase_if(findings, [&](const Finding *finding) { return !options.shows(*finding); });
  return findings;
}

std::string percentEncoded(llvm::StringRef text, llvm::StringRef special) {
  std::string encoded;
  for (const char byte : text)
    encoded += special.contains(byte) ? "%" + llvm::toHex(llvm::StringRef(&byte, 1))
                                      : std::string(1, byte);
  return encoded;
}

std::string markdownText(llvm::StringRef text) {
  std::string escaped;
  for (const char byte : printable(text)) {
    if (llvm::StringRef("\\`*_[]<>|&~$#@!").contains(byte))
      escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

std::string placeOf(const Location &location, const ReviewOptions &options) {
  return printable(relativePath(location.file, options.root)) +
         (location.isValid() ? ":" + std::to_string(location.line) : "");
}

std::string messageOf(const Finding &finding, const ReviewOptions &options) {
  std::string message =
      printable(llvm::StringRef(messageWithWorth(finding)).take_front(kMaxMessageBytes));
  for (const Remark &remark : finding.related) {
    const std::string line =
        "\n" + placeOf(remark.location, options) + ": " + printable(remark.message);
    if (message.size() + line.size() > kMaxMessageBytes)
      return message + "\n...";
    message += line;
  }
  return message;
}

} // namespace

void writeGithub(const Report &report, const ReviewOptions &options, llvm::raw_ostream &out) {
  SourceLines sources;
  const auto annotate = [&](const char *level, const Location &location, llvm::StringRef title,
                            llvm::StringRef message) {
    out << "::" << level
        << " file=" << percentEncoded(printable(relativePath(location.file, options.root)), "%:,");
    if (location.isValid()) {
      const auto [begin, end] = sources.spanOf(location);
      out << ",line=" << location.line << ",col=" << begin.column + 1;
      if (end.line == begin.line && end.column > begin.column)
        out << ",endColumn=" << end.column;
    }
    out << ",title=" << title << "::" << percentEncoded(message, "%\n") << '\n';
  };
  for (const auto &[location, message] : report.failures)
    annotate("error", location, "cudalaunch-lint failed", printable(message));
  for (const Finding *finding : shownOf(report, options))
    annotate(finding->severity == Severity::Note ? "notice" : nameOf(finding->severity),
             finding->location, finding->rule, messageOf(*finding, options));
  for (const std::vector<Remark> *gaps : {&report.unanalyzed, &report.skipped})
    for (const auto &[location, message] : *gaps)
      annotate("notice", location, "not analysed", printable(message));
}

void writeGithubSummary(const Report &report, const ReviewOptions &options,
                        llvm::raw_ostream &out) {
  std::vector<std::string> rows;
  const auto add = [&](const char *level, const Location &location, llvm::StringRef rule,
                       llvm::StringRef message) {
    rows.push_back(llvm::formatv("| {0} | {1} | {2} | {3} |\n", level,
                                 markdownText(placeOf(location, options)), rule,
                                 markdownText(message)));
  };
  for (const auto &[location, message] : report.failures)
    add("failed", location, "", message);
  const std::vector<const Finding *> findings = shownOf(report, options);
  for (const Finding *finding : findings)
    add(nameOf(finding->severity), finding->location, finding->rule, messageWithWorth(*finding));
  for (const std::vector<Remark> *gaps : {&report.unanalyzed, &report.skipped})
    for (const auto &[location, message] : *gaps)
      add("not analysed", location, "", message);

  out << llvm::formatv("### cudalaunch-lint: {0} finding{1} for {2}\n\n", findings.size(),
                       findings.size() == 1 ? "" : "s", markdownText(report.gpu));
  if (!rows.empty())
    out << "| Severity | Place | Rule | Message |\n|---|---|---|---|\n";
  size_t bytes = 0;
  for (const auto [index, row] : llvm::enumerate(rows)) {
    bytes += row.size();
    if (bytes > kMaxSummaryBytes) {
      out << "\n" << rows.size() - index << " more do not fit here. The step's log has them all.\n";
      break;
    }
    out << row;
  }
  out << '\n';
}

} // namespace cudalaunch
