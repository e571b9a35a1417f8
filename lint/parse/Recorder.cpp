#include "lint/parse/Recorder.h"

#include "lint/parse/Embedded.h"
#include "lint/parse/LargeLibraries.h"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>

namespace cudalaunch {
namespace {

namespace diag = clang::diag;

/// PTX's constraints and registers are errors for the host, but the statement stays in the AST.
bool keepsAssembly(unsigned diagnostic) {
  return llvm::is_contained<std::initializer_list<unsigned>>(
      {diag::err_asm_invalid_output_constraint, diag::err_asm_invalid_input_constraint,
       diag::err_asm_invalid_output_size, diag::err_asm_invalid_escape},
      diagnostic);
}

/// Errors that come of reading device code as host code, and that are no fault of the user's.
bool nvccAccepts(unsigned diagnostic) {
  return llvm::is_contained<std::initializer_list<unsigned>>(
      {diag::err_asm_invalid_input_size, diag::err_cuda_ovl_target,
       diag::err_cuda_device_kernel_launch_require_rdc},
      diagnostic);
}

/// Errors that a library can cause by being included too early.
bool isClashOfNames(unsigned diagnostic) {
  return llvm::is_contained<std::initializer_list<unsigned>>(
      {diag::err_ambiguous_reference, diag::err_ovl_ambiguous_call,
       diag::err_ovl_ambiguous_oper_binary, diag::err_redefinition,
       diag::err_redefinition_different_kind, diag::err_redefinition_different_typedef},
      diagnostic);
}

/// What Clang passes over, when the error is one of its limits.
const char *skippedAfter(unsigned diagnostic) {
  switch (diagnostic) {
  case diag::err_bracket_depth_exceeded:
    return "the rest of the file";
  case diag::err_pp_include_too_deep:
    return "this include";
  case diag::err_template_recursion_depth_exceeded:
    return "the deeper instances";
  default:
    return nullptr;
  }
}

} // namespace

class Recorder::Callbacks : public clang::PPCallbacks {
public:
  Callbacks(const clang::Preprocessor &preprocessor, Recorder &recorder)
      : preprocessor_(preprocessor), recorder_(recorder) {}

  // Left fatal, a missing header would stop template instantiation and lose those launches.
  bool FileNotFound(llvm::StringRef name) override {
    if (!llvm::is_contained(recorder_.record.missingHeaders, name))
      recorder_.record.missingHeaders.push_back(name.str());
    return true;
  }

  void FileChanged(clang::SourceLocation location, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind, clang::FileID) override {
    if (reason == EnterFile && !recorder_.manager_->isWrittenInMainFile(location))
      recorder_.enter(location);
  }

  void InclusionDirective(clang::SourceLocation hash, const clang::Token &,
                          llvm::StringRef spelling, bool isAngled, clang::CharSourceRange,
                          clang::OptionalFileEntryRef file, llvm::StringRef, llvm::StringRef,
                          const clang::Module *, bool, clang::SrcMgr::CharacteristicKind) override {
    const llvm::StringRef library = largeLibraryOf(spelling, isAngled);
    if (library.empty() || !isUsers(hash))
      return;
    if (!recorder_.isHoisting)
      recorder_.record.libraries.insert(library.str());
    // Only in the stand-in is one of PyTorch's headers as good as another.
    recorder_.record.dependsOnOrder |=
        library == kTorch && !(file && file->getName().starts_with(kEmbeddedRoot));
  }

  void MacroDefined(const clang::Token &name, const clang::MacroDirective *) override {
    noteMacro(name);
  }
  void MacroUndefined(const clang::Token &name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override {
    noteMacro(name);
  }

private:
  /// The user's directives are copied into a layer's main file, and after the predefined macros.
  bool isUsers(clang::SourceLocation location) const {
    return recorder_.sources_->isUser(location) ||
           recorder_.manager_->isWrittenInMainFile(location) ||
           recorder_.manager_->getFileID(location) == preprocessor_.getPredefinesFileID();
  }

  void noteMacro(const clang::Token &name) {
    recorder_.record.dependsOnOrder |=
        !recorder_.isHoisting && configuresLargeLibrary(name.getIdentifierInfo()->getName()) &&
        isUsers(name.getLocation());
  }

  const clang::Preprocessor &preprocessor_;
  Recorder &recorder_;
};

void Recorder::start(clang::Preprocessor &preprocessor, const SourceMap &sources) {
  manager_ = &preprocessor.getSourceManager();
  sources_ = &sources;
  preprocessor.addPPCallbacks(std::make_unique<Callbacks>(preprocessor, *this));
  preprocessor.setTokenWatcher([this](const clang::Token &token) {
    sawLastLine_ |= token.is(clang::tok::kw_static_assert) &&
                    manager_->isWrittenInMainFile(token.getLocation());
    tokens_.add(token);
  });
}

void Recorder::enter(clang::SourceLocation file) {
  if (!sources_->isUser(file))
    return;
  record.includes.push_back(sources_->locate(file).file);
  record.includeStarts.push_back(file);
  record.testsCudaArch |=
      manager_->getBufferData(manager_->getFileID(file)).contains("__CUDA_ARCH__");
}

void Recorder::stop() {
  hasStopped_ = true;
  for (WrittenLaunch &launch : tokens_.launches())
    if (sources_->isUser(launch.location))
      record.launches.push_back(std::move(launch));
}

void Recorder::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                const clang::Diagnostic &diagnostic) {
  // The notes say where the other declarations are.
  isInClash_ &= level == clang::DiagnosticsEngine::Note;
  record.dependsOnOrder |=
      isInClash_ && (!sources_->isUser(diagnostic.getLocation()) ||
                     liesInLargeLibrary(sources_->locate(diagnostic.getLocation()).file));
  if (level < clang::DiagnosticsEngine::Error || hasStopped_)
    return;
  const auto message = [&] {
    llvm::SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    return text.str().str();
  };
  if (!sources_) {
    flagErrors.push_back(message());
    return;
  }
  const clang::SourceLocation location = diagnostic.getLocation();
  const char *skipped = skippedAfter(diagnostic.getID());
  erredInMainFile_ |= sawLastLine_ || skipped || manager_->isWrittenInMainFile(location);
  if (!sources_->isUser(location) || keepsAssembly(diagnostic.getID()))
    return;
  record.errorLocations.push_back(location);
  isInClash_ = isClashOfNames(diagnostic.getID());
  if (!nvccAccepts(diagnostic.getID()))
    record.errors.push_back({sources_->locate(location), message()});
  if (skipped)
    record.skipped.push_back({sources_->locate(location), skipped + (": " + message())});
}

} // namespace cudalaunch
