#include "lint/gpu/Requests.h"

#include <gtest/gtest.h>

#include <functional>

namespace cudalaunch {
namespace {

Request requestOf(const std::function<int64_t(int64_t)> &address, LaneMask active = kAllLanes) {
  Request request{.active = active};
  for (int lane = 0; lane < kWarpSize; ++lane)
    request.addresses[lane] = 4096 + address(lane);
  return request;
}

Request strided(int64_t bytes, int64_t offset = 0) {
  return requestOf([=](int64_t lane) { return offset + lane * bytes; });
}

TEST(Footprint, CountsSectorsLinesAndBytes) {
  const Footprint contiguous = footprintOf(strided(4), 4);
  EXPECT_EQ(contiguous.sectors, 4);
  EXPECT_EQ(contiguous.lines, 1);
  EXPECT_EQ(contiguous.used, 128);
  EXPECT_EQ(footprintOf(strided(4, 4), 4).sectors, 5);
  EXPECT_EQ(footprintOf(strided(4, 4), 4).lines, 2);
  EXPECT_EQ(footprintOf(strided(-4, 124), 4).sectors, 4);
  EXPECT_EQ(footprintOf(strided(128), 4).lines, 32);
  EXPECT_EQ(footprintOf(strided(0), 4).used, 4);
  EXPECT_EQ(footprintOf(strided(4), 12).used, 136);
}

TEST(Footprint, IgnoresIdleLanes) {
  EXPECT_EQ(footprintOf(requestOf([](int64_t lane) { return 64 * lane; }, 0b101), 4).sectors, 2);
}

TEST(Wavefronts, CountTheBusiestBank) {
  EXPECT_EQ(wavefrontsOf(strided(4), 4, true).actual, 1);
  EXPECT_EQ(wavefrontsOf(strided(8), 4, true).actual, 2);
  EXPECT_EQ(wavefrontsOf(strided(128), 4, true).actual, 32);
  EXPECT_EQ(wavefrontsOf(strided(132), 4, true).actual, 1);
  EXPECT_EQ(wavefrontsOf(strided(1), 1, true).actual, 1);
}

TEST(Wavefronts, SplitWideElementsIntoPasses) {
  EXPECT_EQ(wavefrontsOf(strided(8), 8, true).ideal, 2);
  EXPECT_EQ(wavefrontsOf(strided(16), 16, true).actual, 4);
  EXPECT_EQ(wavefrontsOf(strided(32), 16, true).actual, 8);
  const Request pairs = requestOf([](int64_t lane) { return lane / 2 * 8; });
  EXPECT_EQ(wavefrontsOf(pairs, 8, true).actual, 1);
  EXPECT_EQ(wavefrontsOf(pairs, 8, false).actual, 2);
}

} // namespace
} // namespace cudalaunch
