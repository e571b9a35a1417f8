#include "lint/facts/FileName.h"

#include <llvm/ADT/StringMap.h>

namespace cudalaunch {

const std::string FileName::kEmpty;

FileName::FileName(std::string_view text) {
  static auto *const kNames = new llvm::StringMap<std::string>;
  text_ = &kNames->try_emplace(text, text).first->second;
}

} // namespace cudalaunch
