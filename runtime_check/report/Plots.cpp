#include "runtime_check/report/Plots.h"

#include "runtime_check/core/Support.h"
#include "runtime_check/report/Words.h"

#include <algorithm>
#include <cmath>

namespace cudalaunch::check {
namespace {

std::string svg(const char *title, double width, double height, const std::string &content) {
  return format("<svg role='img' aria-label='%s' width='%.0f' viewBox='0 0 %.0f %.0f'>%s</svg>\n",
                title, width, width, height, content.c_str());
}

std::string line(const char *style, double x1, double y1, double x2, double y2) {
  return format("<line class='%s' x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f'/>", style, x1, y1, x2,
                y2);
}

std::string label(const char *anchor, double x, double y, const std::string &text) {
  return format("<text text-anchor='%s' x='%.1f' y='%.1f'>%s</text>", anchor, x, y,
                escapeHtml(text).c_str());
}

std::string dot(const char *style, double x, double y, const std::string &tip) {
  return format("<circle class='%s' cx='%.1f' cy='%.1f' r='4'><title>%s</title></circle>", style, x,
                y, escapeHtml(tip).c_str());
}

} // namespace

std::string escapeHtml(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text))
    escaped += std::string_view("&<>\"'").find(c) == std::string_view::npos ? std::string(1, c)
                                                                            : format("&#%d;", c);
  return escaped;
}

std::string speedupPlot(const LaunchResult &launch) {
  constexpr double kWidth = 420, kStep = 24, kLetter = 7.5;
  std::vector<const Row *> rows = listedRows(launch);
  std::erase_if(rows, [](const Row *row) { return !row->time; });
  const auto speedup = [](const Row *row) { return row->speedup.value_or(Estimate{1, 1, 1}); };
  const auto reach = [&](const Row *row) {
    return std::max({speedup(row).high, row->candidate.predicted.value_or(0),
                     row->candidate.predictedAtMost.value_or(0)});
  };
  double most = 1, left = 240;
  for (const Row *row : rows) {
    most = std::max(most, reach(row));
    left = std::max(left, kLetter * double(changeOf(*row).size()));
  }
  const auto x = [&](double value) { return left + kWidth * value / most; };

  std::string content;
  double y = kStep / 2;
  for (const Row *row : rows) {
    const auto [value, low, high] = speedup(row);
    const std::optional<double> predicted = row->candidate.predicted;
    const char *style = !row->speedup ? "original" : row->acceptable ? "good" : "bad";
    content += label("end", left - 8, y + 4, changeOf(*row)) + line(style, left, y, x(value), y) +
               line("interval", x(low), y, x(high), y) +
               label("start", x(reach(row)) + 10, y + 4,
                     factor(value) + (!row->acceptable ? " (not usable)"
                                      : predicted      ? " measured"
                                                       : ""));
    const std::optional<double> atMost = row->candidate.predictedAtMost;
    for (const std::optional<double> end : {predicted, atMost})
      if (end)
        content += dot("predicted", x(*end), y, "predicted " + factor(predicted, atMost));
    y += kStep;
  }
  content += line("guide", x(1), 0, x(1), y - kStep / 2) +
             label("start", left, y + 4, "bar: measured speedup; ring: predicted");
  return svg("Speedup of each change", left + kWidth + 140, y + kStep / 2, content);
}

std::string agreementPlot(const Results &results) {
  constexpr double kMargin = 60, kSide = 280, kTop = 24;
  struct Point {
    double predicted, measured;
    std::string tip;
  };
  std::vector<Point> points;
  double least = 1, most = 2;
  for (const LaunchResult &launch : results.launches)
    for (const Row &row : launch.rows)
      if (row.acceptable && row.speedup && row.candidate.predicted > 0) {
        const Point &point = points.emplace_back(
            Point{*row.candidate.predicted, row.speedup->value,
                  results.report.sites[launch.site].kernel + ": " + outcomeOf(row)});
        least = std::min({least, point.predicted, point.measured});
        most = std::max({most, point.predicted, point.measured});
      }
  if (points.empty())
    return "";

  const int first = int(std::floor(std::log2(least))), last = int(std::ceil(std::log2(most)));
  const auto along = [&](double v) { return kSide * (std::log2(v) - first) / (last - first); };
  const double bottom = kTop + kSide, right = kMargin + kSide;
  std::string content = line("guide", kMargin, bottom, right, kTop) +
                        label("middle", kMargin + kSide / 2, bottom + 36, "predicted") +
                        label("middle", kMargin - 20, 10, "measured");
  for (int power = first; power <= last; ++power) {
    const double value = std::ldexp(1, power), at = along(value);
    content += line("axis", kMargin + at, kTop, kMargin + at, bottom) +
               line("axis", kMargin, bottom - at, right, bottom - at) +
               label("middle", kMargin + at, bottom + 18, format("%gx", value)) +
               label("end", kMargin - 8, bottom - at + 4, format("%gx", value));
  }
  for (const Point &point : points)
    content +=
        dot("point", kMargin + along(point.predicted), bottom - along(point.measured), point.tip);
  return svg("Measured against predicted speedup", right + kMargin, bottom + 44, content);
}

} // namespace cudalaunch::check
