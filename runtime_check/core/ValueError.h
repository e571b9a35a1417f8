// How far one floating-point value is from the right one. Shared with device code.
#pragma once

#include <cmath>

#ifdef __CUDACC__
#define CUDALAUNCH_HOST_DEVICE __host__ __device__
#else
#define CUDALAUNCH_HOST_DEVICE
#endif

namespace cudalaunch::check {

/// For values whose bits differ. Where their type is only a guess, `smallestNormal` is that type's,
/// and otherwise 0: an integer reads as a subnormal or as NaN, and must be equal.
CUDALAUNCH_HOST_DEVICE inline double errorBetween(double got, double wanted,
                                                  double smallestNormal) {
  if (smallestNormal == 0 && std::isnan(got) && std::isnan(wanted))
    return 0;
  const double error = std::fabs(got - wanted);
  return std::isfinite(error) && std::fmax(std::fabs(got), std::fabs(wanted)) >= smallestNormal
             ? error
             : HUGE_VAL;
}

} // namespace cudalaunch::check
