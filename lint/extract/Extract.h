// From a source file to its facts. Nothing of Clang shows in this header.
#pragma once

#include "lint/facts/Facts.h"
#include "lint/parse/ParseOptions.h"

#include <llvm/Support/Error.h>

namespace cudalaunch {

llvm::Expected<FileFacts> extractFacts(const std::string &file, const ParseOptions &options);

} // namespace cudalaunch
