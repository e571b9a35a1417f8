#include "lint/parse/PreambleScan.h"

#include "lint/parse/Embedded.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/Regex.h>

namespace cudalaunch {
namespace {

/// Hands out a text's logical lines as tokens.
class LineReader {
public:
  explicit LineReader(std::string_view text)
      : text_(text), lexer_({}, language(), text.data(), text.data(), text.data() + text.size()) {
    lexer_.LexFromRawLexer(token_);
  }

  bool isAtDirective() const { return token_.is(clang::tok::hash); }
  unsigned offset() const {
    return static_cast<unsigned>(lexer_.getBufferLocation() - text_.data()) - token_.getLength();
  }

  std::vector<llvm::StringRef> next() {
    std::vector<llvm::StringRef> words;
    do {
      words.push_back(text_.substr(offset(), token_.getLength()));
      lexer_.LexFromRawLexer(token_);
    } while (token_.isNot(clang::tok::eof) && !token_.isAtStartOfLine());
    return words;
  }

private:
  static const clang::LangOptions &language() {
    static const clang::LangOptions kLanguage = [] {
      clang::LangOptions options;
      options.CPlusPlus = options.CPlusPlus11 = options.LineComment = true;
      return options;
    }();
    return kLanguage;
  }

  llvm::StringRef text_;
  clang::Lexer lexer_;
  clang::Token token_;
};

bool leavesNoPlace(llvm::ArrayRef<llvm::StringRef> words) {
  if (words[1] == "define")
    return words.size() == 3;
  if (words[1] == "pragma")
    return words.size() > 2 && (words[2] == "warning" || words[2] == "comment");
  return llvm::is_contained({"include", "if", "ifdef", "ifndef", "elif", "else", "endif", "undef"},
                            words[1]);
}

/// `assert.h` is read anew each time, for a header before it may have defined NDEBUG.
bool repeatsPrelude(llvm::StringRef line, bool followsHeader) {
  const llvm::StringRef prelude =
      std::ranges::find(ownHeaders(), kPrelude, &EmbeddedFile::name)->text;
  return line.ends_with(">") && prelude.contains((line + "\n").str()) &&
         !(followsHeader && line.contains("assert"));
}

/// Puts the libraries that take seconds before the standard headers, so that files which differ
/// only in those share them. All of these work in any order, and ignore a second include.
void hoistLargeLibraries(std::vector<PreambleStep> &steps) {
  static const llvm::Regex kLarge(
      "^#include <(cooperative_groups|cub/|thrust/|cuda/std/)[^>]*>\n$");
  static const llvm::Regex kStandard(
      "^#include <([a-z_]+|(sys/[a-z]+|std[a-z]+|assert|ctype|errno|float|omp|unistd|cuda|"
      "cublas_v2|cuda_fp16|cuda_bf16|cufft|curand|device_launch_parameters)\\.h)>\n$");
  const auto isLarge = [](const PreambleStep &step) { return kLarge.match(step.text); };
  const auto run = llvm::MutableArrayRef(steps).take_while(
      [&](const PreambleStep &step) { return isLarge(step) || kStandard.match(step.text); });
  if (std::ranges::is_partitioned(run, isLarge))
    return;
  const unsigned end = run.back().end;
  std::ranges::stable_partition(run, isLarge);
  for (PreambleStep &step : run)
    step.end = 0;
  run.back().end = end;
}

} // namespace

std::vector<PreambleStep> scanPreamble(std::string_view text) {
  std::vector<PreambleStep> steps;
  PreambleStep step;
  bool includes = false;
  int depth = 0;
  for (LineReader lines(text); lines.isAtDirective() && depth >= 0;) {
    const std::vector<llvm::StringRef> words = lines.next();
    if (words.size() < 2 || !leavesNoPlace(words))
      break;
    const llvm::StringRef line(words.front().begin(), words.back().end() - words.front().begin());
    if (step.text.empty() && repeatsPrelude(line, !steps.empty()))
      continue;
    step.text += line.str() + "\n";
    step.isLocal |= line.contains('"') || (words[1] == "include" && !line.ends_with(">"));
    includes |= words[1] == "include";
    depth += static_cast<int>(words[1].starts_with("if")) - static_cast<int>(words[1] == "endif");
    if (depth == 0 && std::exchange(includes, false)) {
      step.end = lines.offset();
      steps.push_back(std::exchange(step, {}));
    }
  }
  hoistLargeLibraries(steps);
  return steps;
}

} // namespace cudalaunch
