// The libraries that take seconds to parse, and that work wherever they are included. Precompiled
// before all else, they serve every file that comes to them by any way, on both sides.
#pragma once

#include "lint/parse/Project.h"

#include <set>

namespace cudalaunch {

/// What stands for all of PyTorch's headers. Where the real ones are installed, it is a small one.
constexpr llvm::StringRef kTorch = "c10/macros/Export.h";

constexpr llvm::StringRef kTorchStandIn = "torch/cudalaunch_torch.h";

/// The embedded header that is read in place of one of PyTorch's. Nothing for any other.
llvm::StringRef standInForTorch(llvm::StringRef spelling);
/// The header that stands for an include's, or nothing if that is of no large library.
llvm::StringRef largeLibraryOf(llvm::StringRef spelling, bool isAngled);
/// Whether the file may be one of theirs. A project that brings its own copy has it among its
/// files.
bool liesInLargeLibrary(llvm::StringRef path);
/// Whether a library that is included after the macro's definition may differ for it.
bool configuresLargeLibrary(llvm::StringRef macro);

class LibraryScan {
public:
  /// Those that the text names, or the project's headers that it leads to, with the largest first.
  /// Conditionals are not evaluated, so only a parse tells whether the file does include them.
  std::vector<std::string> librariesOf(const std::string &file, llvm::StringRef text,
                                       Project &project);

private:
  struct Includes {
    std::vector<std::string> libraries, headers;
  };
  static Includes includesOf(const std::string &file, llvm::StringRef text, Project &project);

  llvm::StringMap<Includes> headers_;
};

} // namespace cudalaunch
