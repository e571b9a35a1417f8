#include "lint/support/Names.h"

namespace cudalaunch {

llvm::Error checkName(llvm::StringRef kind, llvm::StringRef name,
                      llvm::ArrayRef<llvm::StringRef> known) {
  if (llvm::is_contained(known, name))
    return llvm::Error::success();
  const llvm::StringRef nearest = *std::ranges::min_element(
      known, {}, [&](llvm::StringRef other) { return name.edit_distance_insensitive(other); });
  return llvm::createStringError("unknown " + kind + " '" + name + "'; did you mean '" + nearest +
                                 "'?");
}

} // namespace cudalaunch
