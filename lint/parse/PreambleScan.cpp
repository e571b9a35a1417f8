#include "lint/parse/PreambleScan.h"

#include "lint/parse/Embedded.h"
#include "lint/parse/LargeLibraries.h"
#include "lint/support/Paths.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <set>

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

/// `<name>` or `"name"`, if the text is one plain include.
llvm::StringRef operandOf(llvm::StringRef text) {
  text = afterInclude(text);
  if (!text.consume_back("\n") || text.contains('\n') ||
      !(text.starts_with('<') || text.starts_with('"')))
    return "";
  return text.find(text.front() == '<' ? '>' : '"', 1) == text.size() - 1 ? text : "";
}

std::string lineOf(llvm::ArrayRef<llvm::StringRef> words) {
  return std::string(words.front().begin(), words.back().end()) + "\n";
}

/// Lists what a header opens with before the header itself, since files with different headers
/// often come to the same large one.
class Descent {
public:
  explicit Descent(std::vector<PreambleStep> &steps) : steps_(steps) {}

  /// Puts each later step under the directive.
  void setCondition(std::string directive) { condition_ = std::move(directive); }

  void add(PreambleStep step, const std::string &folder) {
    if (const llvm::StringRef operand = operandOf(step.text); operand.starts_with('<'))
      step.library = largeLibraryOf(operand.trim("<>"), true);
    if (const std::string header = headerOf(step.text, folder);
        !header.empty() && seen_.insert(header).second) {
      within_.push_back(header);
      addOpeningOf(header);
      within_.pop_back();
    }
    // The parse tests the condition after the includes, which must leave it true.
    if (!condition_.empty())
      step.text = condition_ + step.text + condition_ + "#else\n#error\n#endif\n#endif\n";
    if (step.isRepeated)
      step.end = steps_.empty() ? 0 : steps_.back().end;
    step.within = within_;
    steps_.push_back(std::move(step));
  }

private:
  /// Only a header beside its includer is found without a search.
  static std::string headerOf(llvm::StringRef text, const std::string &folder) {
    const llvm::StringRef operand = operandOf(text);
    const std::string path = absolutePath(operand.trim('"').str(), folder);
    return operand.starts_with('"') && llvm::sys::fs::is_regular_file(path) &&
                   !llvm::sys::fs::is_symlink_file(path)
               ? realPath(path)
               : "";
  }

  void addOpeningOf(const std::string &header) {
    const auto buffer = llvm::MemoryBuffer::getFile(header);
    if (!buffer)
      return;
    const std::string folder = llvm::sys::path::parent_path(header).str();
    LineReader lines((*buffer)->getBuffer());
    for (bool isFirst = true; lines.isAtDirective(); isFirst = false) {
      const std::vector<llvm::StringRef> words = lines.next();
      const auto is = [](llvm::ArrayRef<llvm::StringRef> line, llvm::StringRef directive,
                         llvm::StringRef name) { return line.equals({"#", directive, name}); };
      if (is(words, "pragma", "once") ||
          (isFirst && is(words, "ifndef", words.back()) && is(lines.next(), "define", words[2])))
        continue;
      const std::string line = lineOf(words), inner = headerOf(line, folder);
      const llvm::StringRef operand = operandOf(line);
      if (llvm::is_contained(within_, inner) || operand.contains("assert") ||
          (inner.empty() && !operand.starts_with('<')))
        return;
      if (inner.empty() ? !repeatsPrelude("#include " + operand.str(), true)
                        : !seen_.contains(inner))
        add({"#include " + (inner.empty() ? operand.str() : '"' + inner + '"') + "\n", 0, false,
             true},
            folder);
    }
  }

  std::vector<PreambleStep> &steps_;
  std::vector<std::string> within_;
  std::set<std::string> seen_;
  std::string condition_;
};

} // namespace

llvm::StringRef afterInclude(llvm::StringRef text) {
  if (!text.consume_front("#"))
    return "";
  text = text.ltrim(" \t");
  return text.consume_front("include") ? text.ltrim(" \t") : "";
}

std::vector<PreambleStep> scanPreamble(std::string_view text, const std::string &folder) {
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
  if (folder.empty())
    return steps;

  std::vector<PreambleStep> all;
  Descent descent(all);
  for (PreambleStep &one : steps)
    descent.add(std::move(one), folder);
  const auto [first, rest] = llvm::StringRef(step.text).split('\n');
  if (depth < 1 || !first.drop_front().ltrim().starts_with("if"))
    return all;
  descent.setCondition(first.str() + "\n");
  for (const llvm::StringRef line : llvm::split(rest, '\n')) {
    const std::string operand = operandOf(line.str() + "\n").str();
    if (operand.empty() || llvm::StringRef(operand).contains("assert"))
      break;
    descent.add({"#include " + operand + "\n", 0, operand.front() == '"', true}, folder);
  }
  return all;
}

} // namespace cudalaunch
