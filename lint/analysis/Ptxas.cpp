#include "lint/analysis/Ptxas.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include "lint/support/Paths.h"
#include "lint/support/Process.h"
#include "lint/support/ProjectRoot.h"

namespace cudalaunch {
namespace {

/// The 24 of "24 bytes spill stores".
int64_t numberBefore(llvm::StringRef line, llvm::StringRef unit) {
  int64_t number = 0;
  return line.contains(unit) && llvm::to_integer(line.split(unit).first.rsplit(' ').second, number)
             ? number
             : 0;
}

/// Linting a checkout must not run a program that came with it.
bool namesProjectsProgram(llvm::StringRef flag, const FileFacts &file) {
  if (!flag.consume_front("-ccbin=") || !flag.contains('/'))
    return false;
  return !llvm::sys::path::is_absolute(flag) || flag.starts_with("/proc") ||
         llvm::is_contained(foldersAbove(realPath(flag)), projectRootOf(file.path) + "/");
}

/// nvcc hands its options to a shell, and ptxas has some that read and write files.
bool mayDoMoreThanCompile(llvm::StringRef flag) {
  const auto holdsAny = [&](llvm::StringRef characters) {
    return flag.find_first_of(characters) != llvm::StringRef::npos;
  };
  if (holdsAny("$`\n") || (holdsAny(";|&<>") && (holdsAny("\"'\\") || !flag.starts_with("-D"))))
    return true;
  return flag.consume_front("-Xptxas=") &&
         (flag.starts_with("@") ||
          llvm::Regex("(^|[ ,])--?o(utput-file|ptions-file|ptf)?($|[ ,=])").match(flag));
}

std::vector<std::string> commandFor(const std::string &nvcc, const FileFacts &file,
                                    const Settings &settings) {
  std::vector<std::string> command{nvcc,
                                   "-cubin",
                                   "-Xptxas",
                                   "-v",
                                   "-x",
                                   "cu",
                                   "-w",
                                   "--expt-relaxed-constexpr",
                                   "--extended-lambda",
                                   "-o",
                                   "/dev/null"};
  const std::string plain = "-arch=sm_" + std::to_string(settings.gpu.architecture.version);
  std::string target = plain;
  for (const std::string &flag : settings.nvccFlags)
    if (flag == plain + "a" || flag == plain + "f")
      target = flag;
    else if (!flag.starts_with("-arch=") && !namesProjectsProgram(flag, file))
      command.push_back(flag);
  command.push_back(target);
  // The parse may have found headers that no flag names. These folders come last, to hide none.
  std::set<llvm::StringRef> folders;
  for (const std::string &header : file.includes) {
    const llvm::StringRef folder = llvm::sys::path::parent_path(header);
    folders.insert({folder, llvm::sys::path::parent_path(folder)});
  }
  for (const llvm::StringRef folder : folders)
    // nvcc splits this option at commas, and hands it to a shell.
    if (!folder.empty() && folder.find_first_of(",\"'`$\\") == llvm::StringRef::npos)
      command.push_back("-Xcompiler=\"-idirafter" + folder.str() + "\"");
  command.push_back(file.path);
  return command;
}

llvm::StringRef firstErrorIn(llvm::StringRef log) {
  for (const llvm::StringRef line : llvm::split(log, '\n'))
    if (line.contains("error") || line.contains("fatal"))
      return line.trim();
  return log.trim();
}

} // namespace

ResourcesByKernel readPtxasLog(llvm::StringRef log) {
  ResourcesByKernel all;
  Resources *entry = nullptr;
  llvm::StringRef symbol, described;
  for (const llvm::StringRef line : llvm::split(log, '\n')) {
    if (line.contains("Compiling entry function")) {
      symbol = line.split('\'').second.split('\'').first;
      entry = &all[llvm::demangle(symbol)];
    } else if (line.contains("Function properties for ")) {
      described = line.rtrim().rsplit(' ').second;
    } else if (entry && described == symbol && line.contains(" bytes stack frame")) {
      entry->stackBytes = numberBefore(line, " bytes stack frame");
      entry->spillBytes = numberBefore(line, " bytes spill stores");
    } else if (entry && line.contains(": Used ")) {
      entry->registers = static_cast<int>(numberBefore(line, " registers"));
      entry->sharedBytes = numberBefore(line, " bytes smem");
    }
  }
  return all;
}

llvm::Expected<ResourcesByKernel> askPtxas(const std::string &nvcc, const FileFacts &file,
                                           const Settings &settings) {
  if (const auto flag = llvm::find_if(settings.nvccFlags, mayDoMoreThanCompile);
      flag != settings.nvccFlags.end())
    return llvm::createStringError("the flag '" + *flag +
                                   "' could run a command or write a file, so nvcc was not run");
  const std::vector<std::string> command = commandFor(nvcc, file, settings);
  llvm::Expected<ProcessResult> result =
      runAndCapture(nvcc, llvm::to_vector_of<llvm::StringRef>(command));
  if (!result)
    return result.takeError();
  const std::string log = result->output + result->errors;
  if (result->status != 0)
    return llvm::createStringError(firstErrorIn(log));
  return readPtxasLog(log);
}

std::optional<Resources> resourcesOf(const Kernel &kernel, const ResourcesByKernel &all) {
  const auto found = all.find(llvm::demangle(kernel.symbol));
  return found == all.end() ? std::nullopt : std::optional(found->second);
}

} // namespace cudalaunch
