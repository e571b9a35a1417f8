#include "runtime_check/core/Support.h"
#include "runtime_check/report/Formats.h"
#include "runtime_check/report/HeatMap.h"
#include "runtime_check/report/Plots.h"
#include "runtime_check/report/Words.h"

#include <algorithm>

namespace cudalaunch::check {
namespace {

constexpr const char *kHead = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="cudalaunch-check )" CUDALAUNCH_VERSION R"(">
<title>cudalaunch-check</title>
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin-top: 2.5rem; overflow-wrap: anywhere }
table { border-collapse: collapse; margin: 1rem 0; display: block; overflow-x: auto }
th, td { padding: .25rem .7rem; text-align: left; vertical-align: top; border-bottom: 1px solid #8884 }
.figures :is(th, td):not(:first-child, :last-child), .heat :is(th, td) { text-align: right }
.heat :is(th, td) { border: 0; font-variant-numeric: tabular-nums }
small { display: block; opacity: .7 }
svg { display: block; max-width: 100%; font-size: 13px; fill: currentColor }
.original, .good, .bad { stroke-width: 16 }
.original { stroke: #999 } .good { stroke: #5aa5f0 } .bad { stroke: #f09646 }
.interval, .predicted { stroke: currentColor; stroke-width: 2; fill: transparent }
.guide { stroke: currentColor; stroke-dasharray: 3 3 } .axis { stroke: #8884 }
.point { fill: #2f7fd0; fill-opacity: .8 }
.change { display: flex; flex-wrap: wrap; gap: .5rem 1.5rem; margin: 1.5rem 0 }
.change > div { flex: 0 0 13rem; overflow-wrap: anywhere } .change b { display: block; font-size: 1.5rem }
pre { flex: 1 1 30rem; min-width: 0; margin: 0; padding: .5rem; overflow-x: auto; font-size: 13px; background: #8881 }
ins, del { text-decoration: none } ins { background: #5aa5f044 } del { background: #f0964644 }
</style>
)";

std::string element(const std::string &tag, const std::string &text) {
  return "<" + tag + ">" + escapeHtml(text) + "</" + tag + ">";
}

std::string verdictsHtml(const Results &results) {
  std::string html = "<table><tr><th>Finding</th><th>Verdict</th><th>Predicted</th>"
                     "<th>Measured</th></tr>\n";
  for (const Judgement &judgement : results.judgements) {
    const Finding &finding = judgement.finding;
    std::string place = escapeHtml(placeOf(finding.file, finding.line));
    if (judgement.launch)
      place = format("<a href='#launch%zu'>%s</a>", *judgement.launch, place.c_str());
    html += "<tr><td>" + place + " " + escapeHtml(finding.rule) +
            element("small", finding.message) + "</td>" + element("th", nameOf(judgement.verdict)) +
            element("td", factor(judgement.predicted, judgement.predictedAtMost)) +
            element("td", judgement.reason) + "</tr>\n";
  }
  return html + "</table>\n";
}

std::string heatMapHtml(const HeatMap &map) {
  std::string html = "<table class='heat'>";
  for (size_t y = 0; y < map.size(); ++y) {
    html += "<tr>";
    for (size_t x = 0; x < map[y].size(); ++x) {
      const HeatCell &cell = map[y][x];
      const auto [red, green, blue] = colorOf(cell.heat.value_or(0));
      html += cell.heat ? format("<td style='color:#000;background:rgb(%d,%d,%d)'>%s</td>", red,
                                 green, blue, cell.text.c_str())
                        : element(x == 0 || y == 0 ? "th" : "td", cell.text);
    }
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string diffHtml(const std::string &diff) {
  std::string html = "<pre>";
  for (std::string line : linesOf(diff)) {
    if (line.ends_with('\r'))
      line.pop_back();
    const bool isHeader = line.starts_with("--- ") || line.starts_with("+++ ");
    const char *tag = isHeader                ? "span"
                      : line.starts_with('+') ? "ins"
                      : line.starts_with('-') ? "del"
                                              : "span";
    // Escaping would spell out a tab.
    for (size_t tab = 0; (tab = line.find('\t', tab)) != std::string::npos;)
      line.replace(tab, 1, "    ");
    html += element(tag, line) + "\n";
  }
  return html + "</pre>";
}

/// A change's diff, beside what became of it.
std::string changeHtml(const Row &row, const std::optional<Patch> &patch) {
  const Candidate &candidate = row.candidate;
  std::string facts = element("b", row.acceptable ? factor(row.speedup->value) : "not usable") +
                      escapeHtml(outcomeOf(row));
  if (row.acceptable)
    facts += element("small", std::string("output: ") + nameOf(row.trial.output));
  if (!candidate.safe && !candidate.condition.empty())
    facts += element("small", "condition: " + candidate.condition);
  if (patch && std::ranges::any_of(patch->changes, [&](const TriedChange &change) {
        return change.row.candidate.edits == candidate.edits;
      }))
    facts += element("small", "in " + patch->file);
  return "<div class='change'><div>" + facts + "</div>" + diffHtml(row.diff) + "</div>\n";
}

std::string patchHtml(const Patch &patch, const std::vector<Site> &sites) {
  std::string html = element("h2", summaryOf(patch)) + "<ul>";
  for (const std::string &line : contentsOf(patch, sites))
    html += element("li", line);
  return html + "</ul>\n";
}

std::string launchHtml(size_t index, const Results &results) {
  const LaunchResult &launch = results.launches[index];
  const Site &site = results.report.sites[launch.site];
  std::string html = format("<section id='launch%zu'>", index) +
                     element("h2", placeOf(site.file, site.line) + ": " + titleOf(launch, site)) +
                     speedupPlot(launch) + "<table class='figures'>";
  const char *tag = "th";
  for (const std::vector<std::string> &row : tableOf(launch)) {
    html += "<tr>";
    for (const std::string &cell : row)
      html += element(tag, cell);
    html += "</tr>\n";
    tag = "td";
  }
  html += "</table>\n";
  if (results.settings.sweep) {
    html += element("small", kHeatMapLegend);
    for (const HeatMap &map : heatMapsOf(launch))
      html += heatMapHtml(map);
  }
  for (const std::string &note : notesOn(launch))
    html += element("p", "Note: " + note + ".");
  for (const Row &row : launch.rows)
    if (!row.diff.empty())
      html += changeHtml(row, results.patch);
  return html + "</section>\n";
}

} // namespace

std::string toHtml(const Results &results) {
  std::string html = kHead + element("h1", tallyOf(results));
  if (!results.programFailure.empty())
    html += element("p", "The program " + results.programFailure + ".");
  if (!results.launches.empty())
    html += element("p", methodOf(results) + ".");
  if (!results.judgements.empty())
    html += verdictsHtml(results) + agreementPlot(results);
  if (results.patch)
    html += patchHtml(*results.patch, results.report.sites);
  for (size_t i = 0; i < results.launches.size(); ++i)
    html += launchHtml(i, results);
  return html + "</html>\n";
}

} // namespace cudalaunch::check
