#include "runtime_check/core/DriverVersion.h"

#include "runtime_check/core/Support.h"

#include <algorithm>

namespace cudalaunch::check {
namespace {

/// The first with `cuFuncGetParamInfo` and `cuModuleEnumerateFunctions`.
constexpr int kLeastEver = 12040;

std::string cudaName(int version) {
  return format("CUDA %d.%d", version / 1000, version % 1000 / 10);
}

const char *releaseOf(int version) {
  return version == kLeastEver ? " (release 550)" : version == 13000 ? " (release 580)" : "";
}

} // namespace

void requireDriver(int driver, int toolkit) {
  // A toolkit's code and its CUPTI run on no driver of an earlier major version.
  const int least = std::max(kLeastEver, toolkit / 1000 * 1000);
  if (driver >= least)
    return;
  throw Error("the NVIDIA driver is too old: it supports " + cudaName(driver) +
              ", and the checker needs one for " + cudaName(least) + releaseOf(least) +
              " or later" +
              (driver >= kLeastEver
                   ? "; update it, or build the checker with the toolkit of " + cudaName(driver)
                   : ""));
}

} // namespace cudalaunch::check
