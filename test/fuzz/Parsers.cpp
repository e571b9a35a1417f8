// Feeds bytes to the project's own parsers. The first byte chooses one. scripts/fuzz runs it under
// libFuzzer, and the unit tests on inputs that once failed.
#include "test/fuzz/Parsers.h"

#include "lint/facts/Encoding.h"
#include "lint/parse/CompilerFlags.h"
#include "lint/parse/LaunchBrackets.h"
#include "lint/parse/PreambleScan.h"
#include "lint/parse/Trace.h"
#include "lint/workspace/Suppression.h"

namespace cudalaunch {
namespace {

bool survivesAsFlags(const std::string &text) {
  // Options files would be read from the disk.
  if (llvm::StringRef(text).contains("/dev") || llvm::StringRef(text).contains("/proc"))
    return true;
  for (const FlagSource source : {FlagSource::User, FlagSource::Nvcc, FlagSource::OtherCompiler})
    llvm::consumeError(translateFlags(splitCommand(text), "/nonexistent", source).takeError());
  return true;
}

bool survivesAsComments(const std::string &text) {
  SourceLines sources;
  sources.assume("a.cu", text);
  Suppressions suppressions({}, sources);
  suppressions.hide({.rule = "narrow-block", .location = {"a.cu", 2, 1, 1}});
  return llvm::all_of(suppressions.complaints("a.cu", {"narrow-block"}, true),
                      [&](const Finding &finding) {
                        const Span span = sources.spanOf(finding.location);
                        return span.begin.line == span.end.line;
                      });
}

bool survivesAsSource(const std::string &text) {
  return joinLaunchBrackets(text).value_or(text).size() == text.size() &&
         llvm::all_of(scanPreamble(text),
                      [&](const PreambleStep &step) { return step.end <= text.size(); }) &&
         !llvm::StringRef(printable(text)).contains('\033');
}

/// What can be read can be written and read again.
template <class T> bool survivesAs(const std::string &bytes) {
  const std::optional<T> value = decode<T>(bytes);
  return !value || decode<T>(encode(*value));
}

} // namespace

bool survives(std::string_view input) {
  if (input.empty())
    return true;
  const std::string rest(input.substr(1));
  switch (input.front()) {
  case 'F':
    return survivesAsFlags(rest);
  case 'C':
    return survivesAsComments(rest);
  case 'S':
    return survivesAsSource(rest);
  default:
    return survivesAs<FileFacts>(rest) && survivesAs<Report>(rest) && survivesAs<Expr>(rest) &&
           survivesAs<std::vector<Trace>>(rest) && survivesAs<std::vector<Probe>>(rest);
  }
}

} // namespace cudalaunch

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  if (!cudalaunch::survives({bytes, size}))
    std::abort();
  return 0;
}
