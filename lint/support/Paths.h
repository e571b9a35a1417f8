#pragma once

#include <llvm/ADT/StringRef.h>
#include <string>
#include <vector>

namespace cudalaunch {

/// The path with links resolved, as facts name it.
std::string realPath(llvm::StringRef path);

/// The path with its `.` and `..` parts worked out, and its links left alone.
std::string withoutDots(llvm::StringRef path);

/// `path` as seen from `folder`, without `.` parts or a slash at its end.
std::string absolutePath(llvm::StringRef path, llvm::StringRef folder);

/// The folders that hold an absolute path, nearest first. Each ends in a slash.
std::vector<std::string> foldersAbove(llvm::StringRef path);

bool isCudaSource(llvm::StringRef path);
bool isCudaHeader(llvm::StringRef path);
bool isPython(llvm::StringRef path);

/// How many folders apart two files are.
int distance(llvm::StringRef a, llvm::StringRef b);

} // namespace cudalaunch
