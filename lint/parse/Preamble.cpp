#include "lint/parse/Preamble.h"

#include "lint/parse/Compiler.h"
#include "lint/parse/LaunchBrackets.h"
#include "lint/support/Stack.h"

#include <clang/Lex/Preprocessor.h>

#include <sys/mman.h>

namespace cudalaunch {
namespace {

constexpr size_t kRoomToGrow = size_t{64} << 10;

/// Done here, since the file system would hand Clang a copy that later edits do not reach.
std::string joined(std::string_view text) {
  return joinLaunchBrackets(text).value_or(std::string(text));
}

} // namespace

/// Waits at the first event after the last include at the top of the edited file.
class Preamble::Watcher : public clang::PPCallbacks {
public:
  Watcher(Preamble &preamble, const clang::Preprocessor &preprocessor)
      : preamble_(preamble), preprocessor_(preprocessor) {
    const llvm::StringRef text = preamble.buffer_;
    const unsigned top = clang::Lexer::ComputePreamble(text, preprocessor.getLangOpts()).Size;
    if (const size_t last = text.take_front(top).rfind("include"); last != llvm::StringRef::npos)
      earliest_ = last + 1;
  }

  void FileChanged(clang::SourceLocation location, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind, clang::FileID) override {
    // The main file is entered before the prelude is read.
    if (reason == ExitFile ||
        (reason == EnterFile && !preprocessor_.getSourceManager().isWrittenInMainFile(location)))
      waitIfPastIncludes();
  }
  void FileSkipped(const clang::FileEntryRef &, const clang::Token &,
                   clang::SrcMgr::CharacteristicKind) override {
    waitIfPastIncludes();
  }
  void Endif(clang::SourceLocation, clang::SourceLocation) override { waitIfPastIncludes(); }
  void MacroDefined(const clang::Token &, const clang::MacroDirective *) override {
    waitIfPastIncludes();
  }
  void MacroExpands(const clang::Token &, const clang::MacroDefinition &, clang::SourceRange,
                    const clang::MacroArgs *) override {
    waitIfPastIncludes();
  }

private:
  void waitIfPastIncludes() {
    auto *lexer = preamble_.read_
                      ? nullptr
                      : static_cast<clang::Lexer *>(preprocessor_.getCurrentFileLexer());
    if (!lexer || lexer->getBuffer().data() != preamble_.buffer_.data())
      return;
    const size_t offset = lexer->getCurrentBufferOffset();
    if (offset < earliest_)
      return;
    // Within a line, the lexer has looked at one more byte to find the end of its token.
    preamble_.read_ = offset + (offset == 0 || preamble_.buffer_[offset - 1] == '\n' ? 0 : 1);
    swapcontext(&preamble_.parser_, &preamble_.caller_);
    // Clang has listed the line starts of the old text.
    const clang::SourceManager &sources = preprocessor_.getSourceManager();
    sources.getSLocEntry(lexer->getFileID()).getFile().getContentCache().SourceLineCache = {};
  }

  Preamble &preamble_;
  const clang::Preprocessor &preprocessor_;
  size_t earliest_ = 0;
};

Preamble *Preamble::build(const std::string &source, const std::string &edited,
                          ParseOptions options, Side side) {
  void *stack = mmap(nullptr, kParserStackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED)
    return nullptr;
  // makecontext passes no pointer to the function that it starts.
  static Preamble *starting = nullptr;
  Preamble &preamble = *(starting = new Preamble);
  preamble.source_ = source;
  preamble.edited_ = edited;
  preamble.side_ = side;
  preamble.buffer_ = joined(options.unsaved[edited]) + std::string(kRoomToGrow, ' ');
  options.unsaved[edited] = preamble.buffer_;
  preamble.options_ = std::move(options);

  getcontext(&preamble.parser_);
  preamble.parser_.uc_stack = {.ss_sp = stack, .ss_flags = 0, .ss_size = kParserStackBytes};
  preamble.parser_.uc_link = &preamble.caller_;
  makecontext(&preamble.parser_, [] { starting->run(); }, 0);
  swapcontext(&preamble.caller_, &preamble.parser_);
  return preamble.read_ ? &preamble : nullptr;
}

void Preamble::run() {
  const auto use = [this](const ParsedFile &parsed) {
    if (use_)
      use_(parsed);
  };
  const auto watch = [this](clang::Preprocessor &preprocessor, ParseRecord &record) {
    record_ = &record;
    preprocessor.addPPCallbacks(std::make_unique<Watcher>(*this, preprocessor));
  };
  Tracer tracer;
  if (llvm::Error error = compile({source_, options_, side_}, tracer, use, watch))
    failure_ = toString(std::move(error));
}

bool Preamble::fits(std::string_view text) const {
  return text.size() <= buffer_.size() &&
         (joined(text) + ' ').starts_with(std::string_view(buffer_).substr(0, *read_));
}

bool Preamble::serves(const std::string &source, const ParseOptions &options, Side side) const {
  const auto text = options.unsaved.find(edited_);
  return source == source_ && side == side_ && text != options.unsaved.end() && fits(text->second);
}

llvm::Error Preamble::finish(const ParseOptions &options,
                             llvm::function_ref<void(const ParsedFile &)> use) {
  const std::string text = joined(options.unsaved.at(edited_));
  std::fill(llvm::copy(text, buffer_.begin()), buffer_.end(), ' ');
  record_->testsCudaArch |= llvm::StringRef(text).contains("__CUDA_ARCH__");
  use_ = use;
  swapcontext(&caller_, &parser_);
  return failure_ ? llvm::createStringError(*failure_) : llvm::Error::success();
}

} // namespace cudalaunch
