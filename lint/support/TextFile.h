#pragma once

#include <llvm/Support/Error.h>

namespace cudalaunch {

/// A file's text as valid UTF-8, without a byte-order mark. UTF-16 is converted.
llvm::Expected<std::string> readTextFile(const std::string &path);

/// The same for a file that people write or edit, which must not be binary.
llvm::Expected<std::string> readSettingsFile(const std::string &path);

} // namespace cudalaunch
