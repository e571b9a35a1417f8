// Where CUPTI may lie. It is seldom on the loader's path.
#pragma once

#include <string>
#include <vector>

namespace cudalaunch::check {

/// The files called `soname` in the toolkits and Python environments that this process knows of,
/// the likeliest first. `ownPrefix` is where the checker is installed.
std::vector<std::string> cuptiFiles(const std::string &soname, const std::string &ownPrefix);

} // namespace cudalaunch::check
