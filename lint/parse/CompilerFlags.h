// Reads compiler flags, nvcc's or Clang's, and keeps what bears on the analysis. It runs no
// program.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cudalaunch {

struct CompilerFlags {
  /// For Clang, with absolute paths.
  std::vector<std::string> parse;
  /// nvcc's flags that change the registers a kernel needs.
  std::vector<std::string> codegen;
  /// The compute capabilities that are compiled for, such as 80.
  std::set<int> targets;
  /// The root of the toolkit that the flags name.
  std::optional<std::string> toolkit;
  /// The files that some of the flags were read from.
  std::vector<std::string> optionFiles;
  /// Whether `-x` makes CUDA of a file that is not named `.cu`.
  bool forcesCuda = false;
};

enum class FlagSource : uint8_t {
  /// Flags that are not known go to Clang, which rejects a typing error.
  User,
  /// A build's command: flags that are not known are dropped.
  Nvcc,
  OtherCompiler,
};

/// Relative paths start at `directory`. Fails when a file of options cannot be read.
llvm::Expected<CompilerFlags> translateFlags(llvm::ArrayRef<std::string> arguments,
                                             const std::string &directory, FlagSource source);

/// Splits at white space, and honours quotes and backslashes.
std::vector<std::string> splitCommand(llvm::StringRef command);

} // namespace cudalaunch
