#include "lint/report/Advice.h"

namespace cudalaunch {

std::string describeLaunch(const LaunchReport &launch) { return launch.kernel + "\n"; }

} // namespace cudalaunch
