#include "lint/facts/FileName.h"

#include <llvm/ADT/StringMap.h>

namespace cudalaunch {

const std::string FileName::kEmpty;

FileName::FileName(std::string_view text) {
  // A table for each thread needs no lock, which a fork could inherit. Names outlive their thread.
  thread_local auto *const names = new llvm::StringMap<std::string>;
  text_ = &names->try_emplace(text, text).first->second;
}

} // namespace cudalaunch
