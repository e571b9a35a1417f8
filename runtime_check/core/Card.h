// The GPU at hand, as the driver describes it and as `--calibrate` measures it.
#pragma once

#include <string>

namespace cudalaunch::check {

struct Card {
  std::string name;
  int major = 0, minor = 0;
  int sms = 0;
  int clockMhz = 0;
  int l2Kib = 0;
  double bandwidthGbs = 0;

  double blockStartNs = 0;
  double launchUs = 0;
  double dramEfficiency = 0;
};

} // namespace cudalaunch::check
