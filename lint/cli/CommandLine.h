#pragma once

#include "lint/driver/Options.h"

namespace cudalaunch {

/// Exits after `--help` and `--version`.
llvm::Expected<Options> readOptions(llvm::ArrayRef<const char *> arguments);

} // namespace cudalaunch
