// compile_commands.json. Its commands are read for their flags, and never run.
#pragma once

#include "lint/parse/CompilerFlags.h"

#include <map>

namespace cudalaunch {

/// The places where a file's database may lie, nearest first: each folder above it, and that
/// folder's `build`.
std::vector<std::string> databasePlaces(const std::string &file);

class CompileDatabase {
public:
  static llvm::Expected<CompileDatabase> load(const std::string &path);

  std::vector<std::string> cudaFiles() const;
  bool compilesAsCuda(const std::string &file) const;
  /// Those of the file's own command, else of the nearest CUDA file's.
  llvm::Expected<CompilerFlags> flagsFor(const std::string &file) const;

private:
  struct Command {
    std::string directory;
    std::vector<std::string> arguments;
    /// Its path, if it is the compiler.
    std::optional<std::string> nvcc;
  };
  void add(const std::string &file, std::string directory, llvm::ArrayRef<std::string> words);

  /// Of the CUDA files only, by real path.
  std::map<std::string, Command> commands_;
};

} // namespace cudalaunch
