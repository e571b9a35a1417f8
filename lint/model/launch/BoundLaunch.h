// One configuration with its kernel bound to the arguments, and the GPU that it is checked for.
#pragma once

#include "lint/gpu/Occupancy.h"
#include "lint/model/launch/Binding.h"
#include "lint/model/launch/Configurations.h"
#include "lint/model/launch/Resources.h"
#include "lint/model/launch/Settings.h"

namespace cudalaunch {

class BoundLaunch {
public:
  /// The configuration and the settings must outlive it.
  BoundLaunch(const Configuration &configuration, const Settings &settings,
              std::optional<Resources> resources = {});
  BoundLaunch(const BoundLaunch &) = delete;

  const Configuration &configuration;
  const Settings &settings;
  const std::optional<Resources> resources;
  /// The launch, and the kernel in the host's terms. Without a definition the kernel is empty.
  const Instance instance;
  /// The same with the values of a recording.
  const std::optional<Instance> recorded;
  const Extents grid;
  /// The block, if the code shows it. It may be over the limits.
  const std::optional<Shape> block;

  const Kernel &kernel() const { return instance.kernel; }
  const Gpu &gpu() const { return settings.gpu; }
  /// What figures are worked out for.
  const Instance &sized() const { return recorded ? *recorded : instance; }
  bool isSingleBlock() const { return extentsOf(sized().launch.grid) == Extents{1, 1, 1}; }
  /// The gain from which another block or grid is worth a warning.
  double leastGain() const {
    return recorded ? settings.thresholds.minRecordedSpeedup : settings.thresholds.minSpeedup;
  }
  int64_t staticSharedBytes() const;
  /// A dynamic shared size that the code does not show counts as none.
  BlockNeeds needs() const;
  /// Nothing when the block is not known.
  std::optional<Occupancy> occupancy() const;
};

/// The configuration with the sizes that the user gave by name. A kernel that nothing launches gets
/// them as arguments. `used` gets the names that matched.
Configuration withSizes(Configuration configuration, const std::map<std::string, double> &sizes,
                        std::set<std::string> &used);

} // namespace cudalaunch
