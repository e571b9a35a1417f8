#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>
#include <nlohmann/json_fwd.hpp>

namespace cudalaunch {

/// Parses the file and hands it to `read`. What either throws becomes the error.
llvm::Error readJsonFile(const std::string &path,
                         llvm::function_ref<void(const nlohmann::json &)> read);

} // namespace cudalaunch
