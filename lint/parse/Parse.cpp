#include "lint/parse/Parse.h"

#include "lint/parse/Preamble.h"
#include "lint/parse/Project.h"
#include "lint/parse/SourceFileSystem.h"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/SemaConsumer.h>

namespace cudalaunch {
namespace {

/// Errors that come of reading device code as host code, and that are no fault of the user's.
bool nvccAccepts(unsigned diagnostic) {
  namespace diag = clang::diag;
  return llvm::is_contained<std::initializer_list<unsigned>>(
      {diag::err_asm_invalid_output_constraint, diag::err_asm_invalid_input_constraint,
       diag::err_asm_invalid_input_size, diag::err_asm_invalid_output_size,
       diag::err_asm_invalid_escape, diag::err_cuda_ovl_target,
       diag::err_cuda_device_kernel_launch_require_rdc},
      diagnostic);
}

class ErrorRecorder : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (level < clang::DiagnosticsEngine::Error)
      return;
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    const clang::SourceLocation location = diagnostic.getLocation();
    if (!sources) {
      flagErrors.push_back(message.str().str());
    } else if (record && sources->isUser(location)) {
      record->damage.push_back(location);
      if (!nvccAccepts(diagnostic.getID()))
        record->errors.push_back({sources->locate(location), message.str().str()});
    }
  }

  std::vector<std::string> flagErrors;
  const SourceMap *sources = nullptr;
  ParseRecord *record = nullptr;
};

class PreprocessorRecorder : public clang::PPCallbacks {
public:
  PreprocessorRecorder(const clang::Preprocessor &preprocessor, const SourceMap &sources,
                       ParseRecord &record)
      : preprocessor_(preprocessor), sources_(sources), record_(record) {}

  // Left fatal, a missing header would stop template instantiation and lose those launches.
  bool FileNotFound(llvm::StringRef name) override {
    if (!llvm::is_contained(record_.missingHeaders, name))
      record_.missingHeaders.push_back(name.str());
    return true;
  }

  void FileChanged(clang::SourceLocation location, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind, clang::FileID) override {
    if (reason != EnterFile || !sources_.isUser(location))
      return;
    record_.includes.push_back(sources_.locate(location).file);
    const clang::SourceManager &manager = preprocessor_.getSourceManager();
    record_.testsCudaArch |=
        manager.getBufferData(manager.getFileID(location)).contains("__CUDA_ARCH__");
  }

private:
  const clang::Preprocessor &preprocessor_;
  const SourceMap &sources_;
  ParseRecord &record_;
};

class Consumer : public clang::SemaConsumer {
public:
  Consumer(const SourceMap &sources, std::function<void(clang::Sema &)> done)
      : sources_(sources), done_(std::move(done)) {}

  void InitializeSema(clang::Sema &sema) override { sema_ = &sema; }
  bool shouldSkipFunctionBody(clang::Decl *function) override {
    return sources_.originOf(function->getLocation()) == Origin::Library;
  }
  void HandleTranslationUnit(clang::ASTContext &) override { done_(*sema_); }

private:
  const SourceMap &sources_;
  std::function<void(clang::Sema &)> done_;
  clang::Sema *sema_ = nullptr;
};

/// The folders that the driver and the toolkit add. The user's own -isystem folders are not among
/// them, since launches and helpers live there too.
std::vector<std::string> libraryFolders(const clang::HeaderSearchOptions &search,
                                        const ParseOptions &options) {
  std::vector<std::string> folders;
  for (const auto &entry : search.UserEntries) {
    const auto namesEntry = [&](llvm::StringRef flag) { return flag.ends_with(entry.Path); };
    if (entry.Path != kProjectFolder && llvm::none_of(options.flags, namesEntry))
      folders.push_back(realPath(entry.Path) + "/");
  }
  if (const auto headers = options.toolkit ? toolkitHeaders(*options.toolkit) : std::nullopt)
    folders.push_back(*headers + "/");
  return folders;
}

class Action : public clang::ASTFrontendAction {
public:
  Action(const ParseOptions &options, Side side, ErrorRecorder &errors,
         llvm::function_ref<void(const ParsedFile &)> use,
         llvm::function_ref<void(clang::Preprocessor &, ParseRecord &)> watch)
      : options_(options), side_(side), errors_(errors), use_(use), watch_(watch) {}

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    const SourceMap &sources =
        sources_.emplace(compiler.getSourceManager(), compiler.getLangOpts(),
                         libraryFolders(compiler.getHeaderSearchOpts(), options_));
    errors_.sources = &sources;
    errors_.record = &record_;
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(
        std::make_unique<PreprocessorRecorder>(preprocessor, sources, record_));
    watch_(preprocessor, record_);
    preprocessor.setTokenWatcher([this](const clang::Token &token) { tokens_.add(token); });
    if (side_ == Side::Device)
      preprocessor.setPredefines(preprocessor.getPredefines() + "\n#define __CUDA_ARCH__ " +
                                 std::to_string(options_.cudaArch) + "\n");
    return std::make_unique<Consumer>(sources, [this, &sources](clang::Sema &sema) {
      // What extraction instantiates on a guess is not the user's error.
      errors_.record = nullptr;
      record_.launches = std::move(tokens_.launches());
      std::erase_if(record_.launches,
                    [&](const WrittenLaunch &launch) { return !sources.isUser(launch.location); });
      use_({sema, sources, record_});
    });
  }

private:
  const ParseOptions &options_;
  Side side_;
  ErrorRecorder &errors_;
  llvm::function_ref<void(const ParsedFile &)> use_;
  llvm::function_ref<void(clang::Preprocessor &, ParseRecord &)> watch_;
  std::optional<SourceMap> sources_;
  ParseRecord record_;
  LaunchTokens tokens_;
};

} // namespace

llvm::Error parse(const std::string &file, const ParseOptions &options, Side side,
                  llvm::function_ref<void(const ParsedFile &)> use) {
  for (Preamble *preamble : options.preambles)
    if (preamble->serves(file, options, side))
      return preamble->finish(options, use);
  return parseFromStart(file, options, side, use, [](clang::Preprocessor &, ParseRecord &) {});
}

llvm::Error parseFromStart(const std::string &file, const ParseOptions &options, Side side,
                           llvm::function_ref<void(const ParsedFile &)> use,
                           llvm::function_ref<void(clang::Preprocessor &, ParseRecord &)> watch) {
  const std::vector<std::string> command = commandLine(file, options);
  std::vector<const char *> arguments;
  arguments.reserve(command.size());
  for (const std::string &argument : command)
    arguments.push_back(argument.c_str());

  ErrorRecorder errors;
  clang::DiagnosticOptions diagnosticOptions;
  clang::CreateInvocationOptions driver;
  driver.VFS = sourceFileSystem(file, options.unsaved);
  driver.Diags =
      clang::CompilerInstance::createDiagnostics(*driver.VFS, diagnosticOptions, &errors, false);
  std::shared_ptr<clang::CompilerInvocation> invocation =
      clang::createInvocation(arguments, driver);
  if (!invocation || !errors.flagErrors.empty())
    return llvm::createStringError("bad compiler flags: " + llvm::join(errors.flagErrors, "; "));

  // The prelude leaves every function but the kernels on the host side. This option's one effect
  // on parsing is to let kernels call them.
  invocation->getLangOpts().HIPStdPar = true;
  invocation->getLangOpts().CUDAHostDeviceConstexpr = false;
  invocation->getFrontendOpts().SkipFunctionBodies = true;
  invocation->getDiagnosticOpts().ShowCarets = false;
  // Flags must not make a lint run write files.
  invocation->getDependencyOutputOpts() = {};
  invocation->getDiagnosticOpts().DiagnosticSerializationFile.clear();

  clang::CompilerInstance compiler(invocation);
  compiler.setVirtualFileSystem(driver.VFS);
  compiler.createDiagnostics(&errors, false);
  compiler.getDiagnostics().setFatalsAsError(true);
  Action action(options, side, errors, use, watch);
  compiler.ExecuteAction(action);
  if (!errors.flagErrors.empty())
    return llvm::createStringError(llvm::join(errors.flagErrors, "; "));
  return llvm::Error::success();
}

} // namespace cudalaunch
