// All that the editor may ask about one text of one file, already in the protocol's form.
#pragma once

#include "lint/report/Report.h"
#include "lint/report/Sources.h"

#include <llvm/Support/JSON.h>

namespace cudalaunch {

struct FileDiagnostics {
  /// Something that applies to a stretch of the file.
  struct Item {
    Span span;
    llvm::json::Value payload = nullptr;
  };

  std::vector<Item> diagnostics, actions;
  /// Plain texts. Worked out only on request, since ranking every launch's candidates takes time.
  std::optional<std::vector<Item>> hovers;
  /// The other files that it depends on, present or not.
  std::vector<std::string> dependencies;
  /// The source that includes the file, if the file turned out not to stand alone.
  std::optional<std::string> includer;
};

struct AnswerOptions {
  bool notes = false;
  bool hovers = false;
  /// The editor's names for its open files, by real path. They differ behind a symbolic link.
  std::map<std::string, std::string> uris;
};

FileDiagnostics answerFor(const std::string &file, const Report &report, SourceLines &sources,
                          const AnswerOptions &options);

/// An error at the top of the file, for what keeps the tool from doing its job.
FileDiagnostics::Item troubleOf(llvm::StringRef message);

llvm::json::Value toJSON(const Span &span);
llvm::json::Value toJSON(const FileDiagnostics::Item &item);
llvm::json::Value toJSON(const FileDiagnostics &answer);
bool fromJSON(const llvm::json::Value &value, Position &position, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, Span &span, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, FileDiagnostics::Item &item, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, FileDiagnostics &answer, llvm::json::Path path);

} // namespace cudalaunch
