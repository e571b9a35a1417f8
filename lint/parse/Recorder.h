// Fills a ParseRecord from what Clang's diagnostics, preprocessor and token stream tell.
#pragma once

#include "lint/parse/Parse.h"

#include <clang/Basic/Diagnostic.h>

namespace cudalaunch {

class Recorder : public clang::DiagnosticConsumer {
public:
  /// Errors before this are the flags'.
  void start(clang::Preprocessor &preprocessor, const SourceMap &sources);
  void enter(clang::SourceLocation file);
  /// What extraction instantiates on a guess after this is not the user's error.
  void stop();

  /// For a main file of includes and kLastLine: whether they ended between two declarations.
  bool endedCleanly() const { return sawLastLine_ && !erredInMainFile_; }
  static constexpr const char *kLastLine = "static_assert(true);\n";

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  /// Whether all that is read is large libraries, ahead of their turn.
  bool isHoisting = false;
  ParseRecord record;
  std::vector<std::string> flagErrors;

private:
  class Callbacks;

  const clang::SourceManager *manager_ = nullptr;
  const SourceMap *sources_ = nullptr;
  LaunchTokens tokens_;
  bool hasStopped_ = false, sawLastLine_ = false, erredInMainFile_ = false, isInClash_ = false;
};

} // namespace cudalaunch
