#include "lint/support/Paths.h"

#include <algorithm>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalaunch {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::string realPath(llvm::StringRef file) {
  llvm::SmallString<256> real;
  return fs::real_path(file, real) ? file.str() : real.str().str();
}

std::string withoutDots(llvm::StringRef file) {
  llvm::SmallString<256> plain(file);
  path::remove_dots(plain, true);
  return plain.str().str();
}

std::string absolutePath(llvm::StringRef file, llvm::StringRef folder) {
  llvm::SmallString<256> absolute(file);
  path::make_absolute(folder, absolute);
  path::remove_dots(absolute);
  return absolute.str().str();
}

std::vector<std::string> foldersAbove(llvm::StringRef file) {
  std::vector<std::string> folders;
  for (size_t end = file.rfind('/'); end != llvm::StringRef::npos; end = file.rfind('/', end))
    folders.push_back(file.take_front(end + 1).str());
  return folders;
}

bool isCudaSource(llvm::StringRef file) { return file.ends_with_insensitive(".cu"); }
bool isCudaHeader(llvm::StringRef file) { return file.ends_with_insensitive(".cuh"); }

bool isPython(llvm::StringRef file) { return file.ends_with_insensitive(".py"); }

int distance(llvm::StringRef a, llvm::StringRef b) {
  const size_t common = std::ranges::mismatch(a, b).in1 - a.begin();
  // Going up counts far more: anything below a shared folder is nearer than anything outside it.
  return static_cast<int>(100 * a.substr(common).count('/') + b.substr(common).count('/'));
}

} // namespace cudalaunch
