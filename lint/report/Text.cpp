#include "lint/report/Advice.h"
#include "lint/report/Formats.h"
#include "lint/report/Ranking.h"
#include "lint/report/Sources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Unicode.h>

#include <set>

namespace cudalaunch {
namespace {

using Color = llvm::raw_ostream::Colors;

constexpr size_t kMaxRelated = 6;
constexpr size_t kMaxLineBytes = 400;

std::string counted(size_t count, const char *noun, const char *plural = "s") {
  return llvm::formatv("{0} {1}{2}", count, noun, count == 1 ? "" : plural);
}

/// As much white space as the text is wide.
std::string blank(llvm::StringRef text) {
  std::string spaces;
  const std::string shown = printable(text);
  for (const llvm::StringRef part : llvm::split(shown, '\t')) {
    const int width = llvm::sys::unicode::columnWidthUTF8(part);
    spaces += std::string(width < 0 ? part.size() : width, ' ') + '\t';
  }
  spaces.pop_back();
  return spaces;
}

class TextWriter {
public:
  TextWriter(const Report &report, const TextOptions &options, llvm::raw_ostream &out)
      : report_(report), options_(options), out_(out) {}

  void write() {
    for (const FileReport &file : report_.files)
      if (options_.compilerErrors)
        writeErrors(file);
    for (const Finding &finding : report_.findings)
      if (options_.notes || finding.severity != Severity::Note)
        writeFinding(finding);
    for (const LaunchReport &launch : report_.launches)
      if (options_.advice)
        writeAdvice(launch);
    std::set<Remark> unmodelled;
    for (const LaunchReport &launch : report_.launches)
      if (options_.notes)
        unmodelled.insert(launch.gaps.begin(), launch.gaps.end());
    for (const Remark &gap : unmodelled)
      writeLine(gap.location, "gap", Color::YELLOW, gap.message);
    for (const std::vector<Remark> *gaps : {&report_.unanalyzed, &report_.skipped})
      for (const Remark &gap : *gaps)
        writeLine(gap.location, "not analysed", Color::YELLOW, gap.message);
    writeRanking();
    writeSummary();
  }

private:
  void writeLine(const Location &location, const char *label, Color color,
                 const std::string &message) {
    out_.changeColor(Color::SAVEDCOLOR, true) << printable(displayPath(location.file));
    if (location.isValid())
      out_ << ':' << location.line << ':' << location.column;
    (out_ << ": ").changeColor(color, true) << label << ": ";
    out_.resetColor() << printable(message) << '\n';
  }

  void writeSource(const Location &range) {
    const llvm::StringRef line = lines_.lineAt(range);
    if (line.empty() || line.size() > kMaxLineBytes)
      return;
    const size_t width = blank(line.substr(range.column - 1, range.length)).size();
    out_ << llvm::formatv("{0,5} | {1}\n      | {2}", range.line, printable(line),
                          blank(line.take_front(range.column - 1)));
    out_.changeColor(Color::GREEN, true) << '^' << std::string(std::max<size_t>(width, 1) - 1, '~');
    out_.resetColor() << '\n';
  }

  void writeFinding(const Finding &finding) {
    const Color color =
        std::array{Color::CYAN, Color::MAGENTA, Color::RED}[static_cast<size_t>(finding.severity)];
    writeLine(finding.location, nameOf(finding.severity), color,
              messageWithWorth(finding) + " [" + finding.rule + "]");
    writeSource(finding.highlight.isValid() ? finding.highlight : finding.location);
    for (const Remark &remark : llvm::ArrayRef(finding.related).take_front(kMaxRelated))
      writeLine(remark.location, "note", Color::CYAN, remark.message);
    if (finding.related.size() > kMaxRelated)
      out_ << "      and " << counted(finding.related.size() - kMaxRelated, "more place")
           << ", which --format=json lists\n";
  }

  void writeAdvice(const LaunchReport &launch) {
    const std::string text = describeLaunch(launch);
    const auto [title, rest] = llvm::StringRef(text).split('\n');
    writeLine(launch.location, "advice", Color::GREEN, title.str());
    for (const llvm::StringRef line : llvm::split(rest, '\n'))
      out_ << printable(line) << '\n';
  }

  void writeErrors(const FileReport &file) {
    for (const std::string &header : file.missingHeaders)
      writeLine({file.path}, "missing header", Color::YELLOW,
                "'" + header + "' was taken as empty");
    for (const Remark &error : file.errors) {
      writeLine(error.location, "compiler error", Color::YELLOW, error.message);
      writeSource(error.location);
    }
  }

  /// A short report needs none, unless a recording tells what each finding is worth.
  void writeRanking() {
    constexpr size_t kShown = 3;
    const size_t count = ranksOf(report_).size();
    if (count <= (report_.recordedOn.empty() ? kShown : 0))
      return;
    out_ << "Start with:\n";
    const std::vector<const Finding *> findings = worstFirst(report_);
    for (const auto [index, finding] :
         llvm::enumerate(llvm::ArrayRef(findings).take_front(std::min(count, kShown)))) {
      std::string worth = worthOf(*finding);
      if (worth.empty() && finding->speedup())
        worth = (finding->speedupRange && !finding->measuredSpeedup
                     ? timesText(*finding->speedupRange)
                     : timesText(finding->speedup().value_or(1))) +
                " faster";
      out_ << llvm::formatv("  {0}. {1} at {2}:{3}{4}{5}\n", index + 1, finding->rule,
                            printable(displayPath(finding->location.file)), finding->location.line,
                            worth.empty() ? "" : ", ", worth);
    }
  }

  void writeSummary() {
    const auto findings = [&](Severity severity) {
      return static_cast<size_t>(
          std::ranges::count(report_.findings, severity, &Finding::severity));
    };
    size_t written = 0;
    size_t errors = 0;
    std::set<std::string> missing;
    for (const FileReport &file : report_.files) {
      written += file.launchesWritten;
      errors += file.parseErrors;
      missing.insert(file.missingHeaders.begin(), file.missingHeaders.end());
    }
    if (findings(Severity::Error) > 0)
      out_ << counted(findings(Severity::Error), "error") << ", ";
    out_ << counted(findings(Severity::Warning), "warning");
    if (const size_t notes = findings(Severity::Note))
      out_ << ", " << counted(notes, "note") << (options_.notes ? "" : " (--notes shows them)");
    out_ << llvm::formatv("; {0} of {1} analysed in {2}\n", written - report_.unanalyzed.size(),
                          counted(written, "launch", "es"), counted(report_.files.size(), "file"));
    writeUnknowns(errors > 0);
    if (!report_.gpuIsCalibrated && llvm::any_of(report_.findings, [&](const Finding &finding) {
          return (finding.predictedSpeedup || finding.speedupRange) &&
                 (options_.notes || finding.severity != Severity::Note);
        }))
      out_ << "The profile of " << printable(report_.gpu)
           << " was not calibrated on that card, so the predictions are rough\n";
    if (!report_.measuredOn.empty())
      out_ << "Measured figures are from " << printable(report_.measuredOn) << '\n';
    if (!report_.recordedOn.empty())
      out_ << "Sizes and shares of time are from a run on " << printable(report_.recordedOn)
           << '\n';
    if ((errors > 0 || !missing.empty()) && !options_.compilerErrors)
      out_ << "Worked around " << counted(errors, "compiler error") << " and "
           << counted(missing.size(), "missing header") << " (--show-errors shows them)\n";
  }

  void writeUnknowns(bool hasErrors) {
    std::set<Location> blocks, withGaps;
    std::set<Location> accesses;
    for (const LaunchReport &launch : report_.launches) {
      if (launch.assumedBlock && llvm::is_contained(launch.block, std::nullopt))
        blocks.insert(launch.location);
      if (!launch.gaps.empty())
        withGaps.insert(launch.location);
      for (const AccessReport &access : launch.accesses)
        if (!access.perRequest && access.space != Space::Constant && access.space != Space::Local)
          accesses.insert(access.location);
    }
    if (!withGaps.empty())
      out_ << counted(withGaps.size(), "launch", "es") << (withGaps.size() == 1 ? " has" : " have")
           << " gaps: code that is not modelled" << (options_.notes ? "" : " (--notes lists it)")
           << '\n';
    if (!blocks.empty())
      out_ << "The block of " << counted(blocks.size(), "launch", "es") << " is chosen at run time"
           << (hasErrors ? " or hidden by a compiler error" : "") << ", and was not checked\n";
    if (!accesses.empty())
      out_ << "No figure for " << counted(accesses.size(), "access", "es")
           << ": the address depends on data, or no sampled warp gets there\n";
  }

  const Report &report_;
  const TextOptions &options_;
  llvm::raw_ostream &out_;
  SourceLines lines_;
};

} // namespace

void writeText(const Report &report, const TextOptions &options, llvm::raw_ostream &out) {
  TextWriter(report, options, out).write();
}

} // namespace cudalaunch
