#include "lint/workspace/Inputs.h"

#include "lint/python/EmbeddedCuda.h"
#include "lint/support/Paths.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <llvm/ADT/StringMap.h>
#include <set>

namespace cudalaunch {
namespace {

namespace fs = llvm::sys::fs;

constexpr uint64_t kMaxSourceMib = 16;

std::optional<std::string> problemWith(const std::string &file) {
  fs::file_status status;
  if (const std::error_code error = fs::status(file, status))
    return error.message();
  if (!fs::is_regular_file(status))
    return "not a regular file";
  static const llvm::StringMap<const char *> kOtherLanguages{
      {".hip", "HIP"},          {".cl", "OpenCL C"}, {".metal", "Metal"},
      {".cuf", "CUDA Fortran"}, {".f90", "Fortran"}, {".jl", "Julia"},
      {".rs", "Rust"},          {".ptx", "PTX"},     {".ipynb", "a Jupyter notebook"}};
  if (const char *language = kOtherLanguages.lookup(llvm::sys::path::extension(file).lower()))
    return std::string("the file is ") + language +
           "; only CUDA C++, and Python that embeds it, can be read";
  if (status.getSize() > kMaxSourceMib << 20)
    return "the file is past the limit of " + std::to_string(kMaxSourceMib) +
           " MiB; exclude it in .cudalaunch.toml";
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  if (!buffer)
    return buffer.getError().message();
  const llvm::StringRef text = (*buffer)->getBuffer();
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return "the file is UTF-16; save it as UTF-8";
  if (text.rtrim('\0').contains('\0'))
    return "the file is binary, not source text";
  return std::nullopt;
}

bool embedsCuda(const std::string &file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  return buffer && mayEmbedCuda((*buffer)->getBuffer());
}

void addFolder(const std::string &folder, std::vector<std::string> &files,
               std::vector<Remark> &failures) {
  std::error_code error;
  // Links to folders are not followed, so a loop of them is harmless.
  for (fs::directory_iterator entry(folder, error, false), end; entry != end && !error;
       entry.increment(error)) {
    const std::string &path = entry->path();
    if (const llvm::StringRef name = llvm::sys::path::filename(path);
        name.starts_with(".") || name == "site-packages")
      continue;
    if (entry->type() == fs::file_type::directory_file)
      addFolder(path, files, failures);
    else if (isCudaSource(path) || isCudaHeader(path) || (isPython(path) && embedsCuda(path)))
      files.push_back(path);
  }
  if (error)
    failures.push_back({{folder}, error.message()});
}

} // namespace

std::vector<std::string> collectInputs(const std::vector<std::string> &paths,
                                       std::vector<Remark> &failures) {
  std::vector<std::string> named;
  for (const std::string &path : paths) {
    const size_t before = named.size();
    if (fs::is_directory(path))
      addFolder(path, named, failures);
    else
      named.push_back(path);
    if (named.size() == before)
      failures.push_back({{path}, "the folder holds no .cu or .cuh file"});
  }
  std::set<std::string> files;
  for (const std::string &file : named) {
    if (const std::optional<std::string> problem = problemWith(file))
      failures.push_back({{llvm::sys::path::remove_leading_dotslash(file).str()}, *problem});
    else if (!isPython(file) || embedsCuda(file))
      files.insert(realPath(file));
  }
  return {files.begin(), files.end()};
}

} // namespace cudalaunch
