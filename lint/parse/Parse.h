// Gives an AST for any CUDA file, however much of its surroundings is missing.
#pragma once

#include "lint/facts/Location.h"
#include "lint/parse/LaunchTokens.h"
#include "lint/parse/ParseOptions.h"
#include "lint/parse/SourceMap.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <set>

namespace clang {
class Preprocessor;
class Sema;
} // namespace clang

namespace cudalaunch {

/// What was noticed on the way to the AST.
struct ParseRecord {
  std::vector<WrittenLaunch> launches;
  /// Compiler errors in the user's code that nvcc would raise too.
  std::vector<Remark> errors;
  /// Every place where Clang may have dropped code.
  std::vector<clang::SourceLocation> errorLocations;
  /// Code that Clang passed over because it is past a limit.
  std::vector<Remark> skipped;
  /// The user's files, and where each starts.
  std::vector<std::string> includes;
  std::vector<clang::SourceLocation> includeStarts;
  std::vector<std::string> missingHeaders;
  bool testsCudaArch = false;
  /// The large libraries that the user's code includes, and whether it may matter where.
  std::set<std::string> libraries;
  bool dependsOnOrder = false;
};

/// Lives only as long as the call that receives it.
struct ParsedFile {
  clang::Sema &sema;
  const SourceMap &sources;
  const ParseRecord &record;
};

/// Fails only when the flags are wrong. Errors in the code are in the record.
llvm::Error parse(const std::string &file, const ParseOptions &options, Side side,
                  llvm::function_ref<void(const ParsedFile &)> use);

} // namespace cudalaunch
