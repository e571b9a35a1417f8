#include "lint/cache/WholeFile.h"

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
  return error ? llvm::joinErrors(llvm::createFileError(path, error), file->discard())
               : file->keep(path);
}

} // namespace cudalaunch
