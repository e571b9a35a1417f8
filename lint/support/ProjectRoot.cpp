#include "lint/support/ProjectRoot.h"

#include "lint/support/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalaunch {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

bool holdsAny(llvm::StringRef folder, std::initializer_list<const char *> names) {
  return llvm::any_of(names, [&](const char *name) { return fs::exists(folder + "/" + name); });
}

} // namespace

std::string projectRootOf(const std::string &file) {
  const std::string here = realPath(".");
  const llvm::StringRef folder = path::parent_path(file);
  llvm::StringRef root;
  for (llvm::StringRef up = folder; path::has_parent_path(up); up = path::parent_path(up)) {
    if (holdsAny(up, {".git", ".hg"}))
      return up.str();
    if (up == here || holdsAny(up, {"CMakeLists.txt", "Makefile", "setup.py", "pyproject.toml"}))
      root = up;
  }
  if (!root.empty() && root != folder)
    return root.str();
  return (holdsAny(path::parent_path(folder), {"include", "inc", "common"}) &&
                  path::parent_path(folder) != "/"
              ? path::parent_path(folder)
              : folder)
      .str();
}

} // namespace cudalaunch
