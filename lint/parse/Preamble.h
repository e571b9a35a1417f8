// A parse that has read a file's includes and waits there, on a stack of its own. Each forked
// process can finish it once, with other text after that point. Unlike a precompiled header it
// takes no time to write or load, and gives the very AST that a whole parse would.
#pragma once

#include "lint/parse/Parse.h"

#include <ucontext.h>

namespace cudalaunch {

/// It cannot be unwound, so it lives until its process ends. Nor does it notice when an included
/// file changes: its owner must then start a new process.
class Preamble {
public:
  /// Parses `source` up to the end of the includes of `edited`, which is that file or one that it
  /// includes, and whose text is among the options' unsaved ones. Null if it never gets there.
  static Preamble *build(const std::string &source, const std::string &edited, ParseOptions options,
                         Side side);

  /// Whether the edited file may have this text: what has been read must be the same.
  bool fits(std::string_view text) const;
  bool serves(const std::string &source, const ParseOptions &options, Side side) const;
  bool testsCudaArch() const { return record_->testsCudaArch; }

  /// Does what `parse` would do with these options.
  llvm::Error finish(const ParseOptions &options, llvm::function_ref<void(const ParsedFile &)> use);

private:
  class Watcher;
  Preamble() = default;
  void run();

  std::string source_, edited_;
  ParseOptions options_;
  Side side_ = Side::Host;
  /// What Clang takes for the edited file: its text, and blanks for it to grow into.
  std::string buffer_;
  /// The bytes of it that Clang has seen. Nothing until the parse waits.
  std::optional<size_t> read_;
  ParseRecord *record_ = nullptr;
  llvm::function_ref<void(const ParsedFile &)> use_;
  std::optional<std::string> failure_;
  ucontext_t parser_ = {}, caller_ = {};
};

} // namespace cudalaunch
