#include "lint/parse/Compiler.h"

#include "lint/library/Library.h"
#include "lint/parse/Embedded.h"
#include "lint/parse/Invocation.h"
#include "lint/parse/Recorder.h"
#include "lint/parse/SavedRecord.h"

#include <clang/AST/ASTMutationListener.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalaunch {
namespace {

/// Leaves a macro undefined in the files of one origin.
class MacroHider : public clang::PPCallbacks {
public:
  MacroHider(clang::IdentifierInfo &macro, Origin origin, const SourceMap &sources)
      : macro_(macro), origin_(origin), sources_(sources) {}

  void FileChanged(clang::SourceLocation location, FileChangeReason,
                   clang::SrcMgr::CharacteristicKind, clang::FileID) override {
    if (std::exchange(isHidden_, false))
      macro_.setHasMacroDefinition(true);
    isHidden_ = macro_.hasMacroDefinition() && sources_.originOf(location) == origin_;
    if (isHidden_)
      macro_.setHasMacroDefinition(false);
  }

private:
  clang::IdentifierInfo &macro_;
  Origin origin_;
  const SourceMap &sources_;
  bool isHidden_ = false;
};

/// What parsing a file and precompiling a layer share.
class Action : public clang::ASTFrontendAction {
public:
  explicit Action(const Compilation &compilation) : compilation_(compilation) {}

  /// `text` stands for the input, which then need not exist.
  llvm::Error run(Tracer &tracer, const std::string &input,
                  std::unique_ptr<llvm::MemoryBuffer> text = nullptr) {
    const ParseOptions &options = compilation_.options;
    const std::vector<ChainedPch> &pchs = compilation_.pchs;
    const auto files = sourceFileSystem(compilation_.file, options, pchs, tracer);
    auto invocation = invocationFor(options, files);
    if (!invocation)
      return invocation.takeError();
    clang::CompilerInstance compiler(std::move(*invocation));
    clang::FrontendInputFile &source = compiler.getFrontendOpts().Inputs.front();
    source = {input, source.getKind()};
    if (text)
      compiler.getPreprocessorOpts().addRemappedFile(input, text.release());
    if (!pchs.empty())
      compiler.getPreprocessorOpts().ImplicitPCHInclude = layerPath(pchs.size() - 1);
    compiler.setVirtualFileSystem(files);
    compiler.createDiagnostics(&recorder_, false);
    compiler.getDiagnostics().setFatalsAsError(true);
    compiler.ExecuteAction(*this);
    if (!hasEnded_)
      return llvm::createStringError("Clang did not start: " +
                                     llvm::join(recorder_.flagErrors, "; "));
    return llvm::Error::success();
  }

protected:
  class Consumer : public clang::ASTConsumer, public clang::ASTMutationListener {
  public:
    explicit Consumer(Action &action) : action_(action) {}

    bool shouldSkipFunctionBody(clang::Decl *function) override {
      const auto *named = llvm::dyn_cast<clang::NamedDecl>(function);
      return action_.sources_->originOf(function->getLocation()) == Origin::Library &&
             !(named && named->getIdentifier() && readsBodyOf(named->getName()));
    }
    void HandleTranslationUnit(clang::ASTContext &context) override {
      action_.recorder_.stop();
      for (clang::Decl *one : context.getTranslationUnitDecl()->noload_decls())
        if (!one->isFromASTFile() && action_.sources_->isUser(one->getLocation()))
          action_.declarations_.topLevel.push_back(one);
      action_.hasEnded_ = true;
      action_.end();
    }

    clang::ASTMutationListener *GetASTMutationListener() override { return this; }
    using ASTMutationListener::AddedCXXTemplateSpecialization;
    void AddedCXXTemplateSpecialization(const clang::FunctionTemplateDecl *pattern,
                                        const clang::FunctionDecl *instance) override {
      add(*pattern, instance);
    }
    void AddedCXXTemplateSpecialization(
        const clang::ClassTemplateDecl *pattern,
        const clang::ClassTemplateSpecializationDecl *instance) override {
      add(*pattern, instance);
    }

    void InstantiationRequested(const clang::ValueDecl *instance) override {
      const auto *kernel = llvm::dyn_cast<clang::FunctionDecl>(instance);
      const clang::FunctionDecl *pattern =
          kernel ? kernel->getTemplateInstantiationPattern() : nullptr;
      // Sema takes a function whose body is skipped as defined.
      if (action_.skipsKernelInstances() && pattern && pattern->hasBody() &&
          kernel->hasAttr<clang::CUDAGlobalAttr>() &&
          kernel->getTemplateSpecializationKind() != clang::TSK_ExplicitInstantiationDeclaration)
        const_cast<clang::FunctionDecl *>(kernel)->setHasSkippedBody();
    }

  private:
    void add(const clang::Decl &pattern, const clang::Decl *instance) {
      if (action_.sources_->isUser(pattern.getLocation()))
        action_.declarations_.instances.push_back(instance);
    }

    Action &action_;
  };

  /// Called once the layers are loaded. False stops the run.
  virtual bool begin() { return true; }
  virtual void end() = 0;
  virtual bool skipsKernelInstances() const { return false; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    sources_.emplace(compiler.getSourceManager(), compiler.getLangOpts(),
                     libraryFolders(compiler.getHeaderSearchOpts(), compilation_.options));
    return std::make_unique<Consumer>(*this);
  }

  void ExecuteAction() override {
    clang::Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
    // The prelude has taken in the command line's macros and includes.
    std::string predefines = compilation_.pchs.empty() ? preprocessor.getPredefines() : "";
    const auto hide = [&](llvm::StringRef name, Origin origin) {
      preprocessor.addPPCallbacks(
          std::make_unique<MacroHider>(*preprocessor.getIdentifierInfo(name), origin, *sources_));
    };
    // The libraries declare their device functions to the host too, and one precompiled copy of
    // them then serves both sides.
    if (compilation_.side == Side::Device)
      hide("__CUDA_ARCH__", Origin::Library);
    // The user's code must see nvcc.
    hide("__clang__", Origin::User);
    hide("__CUDA__", Origin::User);
    if (compilation_.side !=
        (compilation_.pchs.empty() ? Side::Host : compilation_.pchs.back().side))
      predefines +=
          "\n#define __CUDA_ARCH__ " + std::to_string(compilation_.options.cudaArch) + "\n";
    preprocessor.setPredefines(predefines + compilation_.skippedIncludes);
    recorder_.start(preprocessor, *sources_);
    if (recorder_.flagErrors.empty() && begin())
      ASTFrontendAction::ExecuteAction();
  }

  const Compilation &compilation_;
  Recorder recorder_;
  std::optional<SourceMap> sources_;
  UserDeclarations declarations_;

private:
  bool hasEnded_ = false;
};

class ParseAction : public Action {
public:
  ParseAction(const Compilation &compilation, llvm::function_ref<void(const ParsedFile &)> use,
              llvm::function_ref<void(clang::Preprocessor &, ParseRecord &)> watch)
      : Action(compilation), use_(use), watch_(watch) {}

private:
  bool begin() override {
    clang::CompilerInstance &compiler = getCompilerInstance();
    const clang::SourceManager &manager = compiler.getSourceManager();
    recorder_.enter(manager.getLocForStartOfFile(manager.getMainFileID()));
    for (const auto [index, pch] : llvm::enumerate(compilation_.pchs))
      if (!restoreRecord(pch.record, *compiler.getASTReader(), index, recorder_.record,
                         declarations_.topLevel))
        return false;
    compiler.getPreprocessor().setSkipMainFilePreamble(compilation_.skippedBytes, true);
    if (watch_)
      watch_(compiler.getPreprocessor(), recorder_.record);
    return true;
  }

  bool skipsKernelInstances() const override {
    return compilation_.options.skipsKernelInstances && recorder_.record.testsCudaArch;
  }

  void end() override {
    clang::Sema &sema = getCompilerInstance().getSema();
    // A walk over all declarations would load every library's from the layers.
    sema.getASTContext().setTraversalScope(declarations_.topLevel);
    sources_->listUserFiles(recorder_.record.includeStarts);
    use_({sema, *sources_, recorder_.record});
  }

  llvm::function_ref<void(const ParsedFile &)> use_;
  llvm::function_ref<void(clang::Preprocessor &, ParseRecord &)> watch_;
};

class PrecompileAction : public Action {
public:
  using Action::Action;

  NewLayer pch;

private:
  struct Generator : clang::PCHGenerator {
    using PCHGenerator::getWriter;
    using PCHGenerator::PCHGenerator;

    void HandleTranslationUnit(clang::ASTContext &context) override {
      // Every parse would load the functions on this list, to check bodies that were skipped.
      action->getCompilerInstance().getSema().DeclsToCheckForDeferredDiags.remove_if(
          [&](clang::Decl *one) { return !action->sources_->isUser(one->getLocation()); });
      PCHGenerator::HandleTranslationUnit(context);
    }

    PrecompileAction *action = nullptr;
  };

  bool begin() override {
    recorder_.isHoisting = !compilation_.hoisted.empty();
    return true;
  }

  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef input) override {
    auto generator = std::make_unique<Generator>(
        compiler.getPreprocessor(), compiler.getModuleCache(), layerPath(compilation_.pchs.size()),
        "", buffer_, compiler.getCodeGenOpts(), compiler.getFrontendOpts().ModuleFileExtensions,
        /*AllowASTWithErrors=*/true,
        /*IncludeTimestamps=*/false);
    generator->action = this;
    writer_ = &generator->getWriter();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::move(generator));
    consumers.push_back(Action::CreateASTConsumer(compiler, input));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void end() override {
    if (buffer_->IsComplete && recorder_.endedCleanly())
      pch = {{buffer_->Data.begin(), buffer_->Data.end()},
             saveRecord(recorder_.record, declarations_, *writer_),
             recorder_.record.testsCudaArch,
             llvm::all_of(recorder_.record.includeStarts,
                          [&](clang::SourceLocation start) { return isGuardedOrNested(start); }),
             recorder_.record.includes};
    pch.dependsOnOrder = recorder_.record.dependsOnOrder;
  }

  bool isGuardedOrNested(clang::SourceLocation start) {
    const clang::SourceManager &manager = getCompilerInstance().getSourceManager();
    const clang::FileID id = manager.getFileID(start);
    const clang::OptionalFileEntryRef file = manager.getFileEntryRefForID(id);
    return !file || !manager.isWrittenInMainFile(manager.getIncludeLoc(id)) ||
           getCompilerInstance()
               .getPreprocessor()
               .getHeaderSearchInfo()
               .isFileMultipleIncludeGuarded(*file);
  }

  std::shared_ptr<clang::PCHBuffer> buffer_ = std::make_shared<clang::PCHBuffer>();
  clang::ASTWriter *writer_ = nullptr;
};

} // namespace

llvm::Error compile(const Compilation &compilation, Tracer &tracer,
                    llvm::function_ref<void(const ParsedFile &)> use,
                    llvm::function_ref<void(clang::Preprocessor &, ParseRecord &)> watch) {
  return ParseAction(compilation, use, watch).run(tracer, compilation.file);
}

NewLayer precompile(const Compilation &compilation, Tracer &tracer, const std::string &directives,
                    llvm::StringRef folder) {
  PrecompileAction action(compilation);
  llvm::consumeError(action.run(
      tracer, (folder + "/" + llvm::Twine(compilation.pchs.size()) + kLayerSourceSuffix).str(),
      llvm::MemoryBuffer::getMemBufferCopy(directives + Recorder::kLastLine)));
  return std::move(action.pch);
}

} // namespace cudalaunch
