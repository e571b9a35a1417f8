#include "lint/parse/ParseOptions.h"

#include "lint/facts/Encoding.h"
#include "lint/parse/Embedded.h"
#include "lint/parse/SourceFileSystem.h"
#include "lint/support/Cache.h"
#include "lint/support/Paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace cudalaunch {

bool holdsToolkitHeaders(const std::string &folder) {
  return llvm::sys::fs::exists(folder + "/cuda_runtime.h") &&
         llvm::sys::fs::exists(folder + "/crt/host_defines.h");
}

std::optional<std::string> toolkitHeaders(const std::string &root) {
  // Conda keeps them under targets/ only.
  for (const char *folder :
       {"/include", "/targets/x86_64-linux/include", "/targets/sbsa-linux/include"})
    if (holdsToolkitHeaders(root + folder))
      return realPath(root + folder);
  return std::nullopt;
}

std::optional<std::string> findToolkit() {
  namespace path = llvm::sys::path;
  std::vector<std::string> roots;
  for (const char *variable : {"CUDA_PATH", "CUDA_HOME"})
    if (const std::optional<std::string> root = llvm::sys::Process::GetEnv(variable))
      roots.push_back(*root);
  if (const llvm::ErrorOr<std::string> nvcc = llvm::sys::findProgramByName("nvcc"))
    roots.push_back(path::parent_path(path::parent_path(realPath(*nvcc))).str());
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda"});
  for (const std::string &root : roots)
    if (toolkitHeaders(root))
      return root;
  return std::nullopt;
}

std::vector<std::string> commandLine(const ParseOptions &options) {
  const std::string embedded(kEmbeddedRoot);
  const std::string prelude = embedded + std::string(kPrelude);
  std::vector<std::string> command{"/usr/bin/clang++",
                                   "--cuda-host-only",
                                   "-nocudainc",
                                   "-nocudalib",
                                   "--cuda-path=" + embedded,
                                   "-resource-dir=" + embedded + "clang",
                                   "-fsyntax-only",
                                   "-std=gnu++17",
                                   "-w",
                                   "-Wno-everything",
                                   "-ferror-limit=0",
                                   "-fno-spell-checking",
                                   "-fdeclspec",
                                   "-include",
                                   prelude};
  command.insert(command.end(), options.flags.begin(), options.flags.end());
  const std::string headers = (options.toolkit ? toolkitHeaders(*options.toolkit) : std::nullopt)
                                  .value_or(embedded + "cuda");
  // Debian's toolkit lies in /usr/include, which must stay behind the C++ library.
  if (headers != "/usr/include")
    command.insert(command.end(), {"-isystem", headers});
  // Debian's Clang looks for its own headers on the real disk, whatever -resource-dir says.
  command.insert(command.end(), {"-nobuiltininc", "-isystem", embedded + "clang/include"});
  command.insert(command.end(), {"-isystem", headers + "/cccl", "-idirafter",
                                 std::string(kProjectFolder), "-x", "cuda", prelude});
  return command;
}

std::string fingerprintOf(const ParseOptions &options) {
  using llvm::sys::Process;
  // Clang's driver adds these variables' folders to the include path.
  return digestOf(encode(commandLine(options), options.toolkit, Process::GetEnv("CPATH"),
                         Process::GetEnv("CPLUS_INCLUDE_PATH"), Process::GetEnv("C_INCLUDE_PATH")));
}

} // namespace cudalaunch
