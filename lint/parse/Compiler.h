// Runs Clang once: over a file, or over some of its includes to precompile them.
#pragma once

#include "lint/parse/Parse.h"
#include "lint/parse/SourceFileSystem.h"

namespace cudalaunch {

struct Compilation {
  const std::string &file;
  const ParseOptions &options;
  Side side = Side::Host;
  /// What is already compiled. The first is the prelude, and each stands on the one before it.
  std::vector<ChainedPch> pchs = {};
  /// The start of the file, which the layers stand for.
  unsigned skippedBytes = 0;
  /// The large libraries that the layers hold ahead of their turn, and the includes of them that
  /// lie in that start.
  std::vector<std::string> hoisted = {};
  std::string skippedIncludes = {};
};

/// Fails when the flags are wrong, or the layers cannot be loaded. `watch` is called before the
/// first line is read.
llvm::Error compile(const Compilation &compilation, Tracer &tracer,
                    llvm::function_ref<void(const ParsedFile &)> use,
                    llvm::function_ref<void(clang::Preprocessor &, ParseRecord &)> watch = {});

struct NewLayer {
  std::string ast, record;
  bool testsCudaArch = false;
  /// Whether a second include of the user's headers that the directives name would add nothing.
  bool hasGuards = false;
  std::vector<std::string> includes = {};
  bool dependsOnOrder = false;
};

/// Compiles `directives` in place of the file, as if they stood in `folder`. The result is empty
/// when they do not end between two declarations, since no parse can be resumed there.
NewLayer precompile(const Compilation &compilation, Tracer &tracer, const std::string &directives,
                    llvm::StringRef folder);

} // namespace cudalaunch
