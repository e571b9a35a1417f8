#include "lint/facts/Encoding.h"
#include "lint/report/Report.h"
#include "test/fuzz/Parsers.h"

#include <gtest/gtest.h>

namespace cudalaunch {
namespace {

Report sampleReport() {
  Report report;
  report.findings.push_back({.rule = "narrow-block",
                             .severity = Severity::Error,
                             .location = {"a.cu", 1, 2, 3},
                             .predictedSpeedup = 1.7});
  LaunchReport &launch = report.launches.emplace_back();
  launch.grid = {INT64_MIN, std::nullopt, INT64_MAX};
  launch.candidates.push_back(
      {.array = Expr::leaf(Op::ThreadIdx, Type::U32, 2) * Expr::constant(3, Type::U32)});
  return report;
}

TEST(Encoding, KeepsEveryKindOfField) {
  const Report written = sampleReport();
  const Report read = decode<Report>(encode(written)).value_or(Report());
  ASSERT_EQ(read.launches.size(), 1U);
  EXPECT_EQ(read.findings.at(0).severity, Severity::Error);
  EXPECT_EQ(read.findings.at(0).location, written.findings[0].location);
  EXPECT_EQ(read.findings.at(0).predictedSpeedup, 1.7);
  EXPECT_EQ(read.launches[0].grid, written.launches[0].grid);
  EXPECT_EQ(read.launches[0].candidates.at(0).array, written.launches[0].candidates[0].array);
}

TEST(Encoding, RefusesEveryCutAndSurvivesEveryChangedByte) {
  const std::string bytes = encode(sampleReport());
  for (size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_FALSE(decode<Report>(bytes.substr(0, at))) << at;
    for (const char byte : {'\0', '\x3f', '\x7f', '\xff'})
      EXPECT_TRUE(survives("E" + std::string(bytes).replace(at, 1, 1, byte))) << at;
  }
}

// Found by scripts/fuzz.
TEST(Encoding, RefusesANumberOfMoreThanTenDigits) {
  EXPECT_FALSE(decode<int64_t>(std::string(12, '\x80') + '\0'));
}

} // namespace
} // namespace cudalaunch
