// What cudalaunch-check measured, matched to the launches as they are now.
#pragma once

#include "lint/model/launch/Configurations.h"
#include "lint/report/Measurement.h"

#include <llvm/Support/Error.h>

namespace cudalaunch {

struct Measurements {
  std::string gpu;
  /// By index of the configuration.
  std::map<size_t, std::vector<Measurement>> byConfiguration;
  /// The launches whose kernel has changed since.
  std::vector<Remark> dropped;
};

llvm::Expected<Measurements> readMeasurements(const std::string &path,
                                              std::span<const Configuration> configurations);

} // namespace cudalaunch
