#include "lint/support/WholeFile.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

namespace cudalaunch {

llvm::Error writeWholeFile(const std::string &path, llvm::ArrayRef<std::string_view> parts) {
  llvm::Expected<llvm::sys::fs::TempFile> file = llvm::sys::fs::TempFile::create(path + ".%%%%%%");
  if (!file)
    return llvm::createFileError(path, file.takeError());
  llvm::raw_fd_ostream out(file->FD, false, true);
  for (const std::string_view part : parts)
    out << part;
  const std::error_code error = out.error();
  out.clear_error();
  if (error)
    return llvm::joinErrors(llvm::createFileError(path, error), file->discard());
  if (llvm::sys::fs::file_status old; !llvm::sys::fs::status(path, old)) {
    // Only root may give a file away, and some file systems have no modes. The text matters more.
    std::ignore = llvm::sys::fs::changeFileOwnership(file->FD, old.getUser(), old.getGroup());
    std::ignore = llvm::sys::fs::setPermissions(file->FD, old.permissions());
  }
  return file->keep(path);
}

} // namespace cudalaunch
