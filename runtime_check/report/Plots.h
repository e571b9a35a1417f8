// The plots of the HTML page, as inline SVG that the page's style sheet colours.
#pragma once

#include "runtime_check/report/Results.h"

namespace cudalaunch::check {

/// Safe between tags and inside quoted attributes.
std::string escapeHtml(std::string_view text);

/// A bar for each listed change, with its interval and its prediction.
std::string speedupPlot(const LaunchResult &launch);
/// Measured against predicted speedup. Empty if nothing has both.
std::string agreementPlot(const Results &results);

} // namespace cudalaunch::check
