// Checks the names that users type, and suggests the nearest.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace cudalaunch {

/// `kind` is what the name should have been, such as "key".
llvm::Error checkName(llvm::StringRef kind, llvm::StringRef name,
                      llvm::ArrayRef<llvm::StringRef> known);

} // namespace cudalaunch
