#include "rules/support/Triage.h"

#include <gtest/gtest.h>

namespace cudalaunch {
namespace {

TEST(Triage, MakesTheSeverityFromImpactAndConfidence) {
  using enum Severity;
  constexpr std::array<std::array<Severity, 3>, 4> kExpected{{{Note, Note, Note},
                                                              {Note, Warning, Warning},
                                                              {Note, Warning, Warning},
                                                              {Note, Warning, Error}}};
  for (size_t impact = 0; impact < 4; ++impact)
    for (size_t confidence = 0; confidence < 3; ++confidence)
      EXPECT_EQ(severityOf({.rule = {},
                            .impact = static_cast<Impact>(impact),
                            .confidence = static_cast<Confidence>(confidence)}),
                kExpected[impact][confidence]);
}

TEST(Triage, LowersOnlyWhatIsSlowInCodeThatNeverRuns) {
  Configuration configuration;
  configuration.launch.isUncalled = true;
  const Settings settings;
  const LaunchContext launch(configuration, settings);
  for (const auto &[impact, severity] :
       {std::pair(Impact::Slow, Severity::Note), std::pair(Impact::Wrong, Severity::Warning)}) {
    PendingFinding pending{.finding = {.rule = {}, .impact = impact}, .isPerBlock = true};
    triage(launch, pending);
    EXPECT_EQ(pending.finding.severity, severity);
    EXPECT_EQ(pending.finding.minorBecause, impact == Impact::Slow ? "the code never runs" : "");
  }
}

} // namespace

} // namespace cudalaunch
