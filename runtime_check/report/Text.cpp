#include "runtime_check/core/Support.h"
#include "runtime_check/report/Formats.h"
#include "runtime_check/report/HeatMap.h"
#include "runtime_check/report/Words.h"

#include <algorithm>
#include <map>

namespace cudalaunch::check {
namespace {

std::string styled(const std::string &text, const std::string &style, bool color) {
  return color ? "\x1b[" + style + "m" + text + "\x1b[0m" : text;
}

std::string tableText(const std::vector<std::vector<std::string>> &table) {
  std::vector<int> widths(table.front().size());
  for (const auto &row : table)
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], int(row[i].size()));
  std::string text;
  for (const auto &row : table) {
    text += format("  %-*s", widths.front(), printable(row.front()).c_str());
    for (size_t i = 1; i + 1 < row.size(); ++i)
      text += format("  %*s", widths[i], row[i].c_str());
    text += "  " + row.back() + "\n";
  }
  return text;
}

std::string heatMapText(const HeatMap &map, bool color) {
  std::string text;
  for (const std::vector<HeatCell> &line : map) {
    for (const HeatCell &cell : line) {
      const auto [red, green, blue] = colorOf(cell.heat.value_or(0));
      text += styled(format("%7s", cell.text.c_str()), format("30;48;2;%d;%d;%d", red, green, blue),
                     color && cell.heat);
    }
    text += '\n';
  }
  return text;
}

std::string launchText(const LaunchResult &launch, const Results &results, bool color) {
  const Site &site = results.report.sites[launch.site];
  std::string text =
      styled(printable(placeOf(site.file, site.line) + ": " + titleOf(launch, site)), "1", color) +
      "\n" + tableText(tableOf(launch));
  if (results.settings.sweep) {
    text += format("  %s\n", kHeatMapLegend);
    for (const HeatMap &map : heatMapsOf(launch))
      text += heatMapText(map, color);
  }
  for (const std::string &note : notesOn(launch))
    text += "  note: " + printable(note) + "\n";
  return text + "\n";
}

std::string verdictText(const Judgement &judgement, bool color) {
  const Finding &finding = judgement.finding;
  const char *style = judgement.verdict <= Verdict::Smaller         ? "1;32"
                      : judgement.verdict == Verdict::OutputDiffers ? "1;31"
                                                                    : "1";
  return printable(placeOf(finding.file, finding.line)) + format(":%d: ", finding.column) +
         styled(nameOf(judgement.verdict), style, color) + ": " + printable(judgement.reason) +
         (judgement.predicted
              ? "; " + factor(judgement.predicted, judgement.predictedAtMost) + " was predicted"
              : "") +
         (finding.rule.empty() ? "" : " [" + printable(finding.rule) + "]") + "\n";
}

/// One line for the findings that went unchecked for one reason.
std::string uncheckedText(const std::vector<const Judgement *> &alike, bool color) {
  constexpr size_t kMaxNamed = 3;
  if (alike.size() == 1)
    return verdictText(*alike.front(), color);
  std::vector<std::string> places;
  for (const Judgement *judgement : alike)
    if (const std::string place = placeOf(judgement->finding.file, judgement->finding.line);
        !std::ranges::count(places, place))
      places.push_back(place);
  const size_t unnamed = places.size() - std::min(places.size(), kMaxNamed);
  places.resize(places.size() - unnamed);
  return styled(format("%zu not checked", alike.size()), "1", color) + ": " +
         printable(alike.front()->reason + "; at " + join(places, ", ")) +
         (unnamed > 0 ? format(" and %zu more", unnamed) : "") + "\n";
}

} // namespace

std::string toText(const Results &results, bool color) {
  std::string text;
  for (const LaunchResult &launch : results.launches)
    text += launchText(launch, results, color);
  std::map<std::string, std::vector<const Judgement *>> unchecked;
  for (const Judgement &judgement : results.judgements)
    if (judgement.verdict == Verdict::NotChecked)
      unchecked[judgement.reason].push_back(&judgement);
    else
      text += verdictText(judgement, color);
  for (const auto &[reason, alike] : unchecked)
    text += uncheckedText(alike, color);
  text += tallyOf(results) + ".\n";
  if (!results.launches.empty())
    text += printable(methodOf(results)) + ".\n";
  if (results.patch) {
    text += "\n" + styled(printable(summaryOf(*results.patch)), "1", color) + ".\n";
    for (const std::string &line : contentsOf(*results.patch, results.report.sites))
      text += "  " + printable(line) + "\n";
  }
  return text;
}

} // namespace cudalaunch::check
