#pragma once

#include "lint/facts/Report.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalaunch {

struct TextOptions {
  bool notes = false;
  bool compilerErrors = false;
  bool advice = false;
};

/// Uses colour if the stream has it.
void writeText(const Report &report, const TextOptions &options, llvm::raw_ostream &out);
void writeJson(const Report &report, llvm::raw_ostream &out);

} // namespace cudalaunch
