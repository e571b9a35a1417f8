// The checker's other parts, which lie beside it.
#pragma once

#include "runtime_check/core/Card.h"
#include "runtime_check/core/Process.h"

#include <filesystem>

namespace cudalaunch::check {

std::filesystem::path ownFolder();
std::string helper();
/// What the driver loads into the program.
std::string library();

/// Throws with the reason if there is no usable GPU, or the library does not load.
Card askHelper(const std::string &task);
/// The helper's result, or why there is none.
std::string lastLine(const Exit &exit);

} // namespace cudalaunch::check
