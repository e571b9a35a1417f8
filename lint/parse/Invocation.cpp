#include "lint/parse/Invocation.h"

#include "lint/parse/Recorder.h"
#include "lint/parse/SourceFileSystem.h"
#include "lint/support/Paths.h"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace cudalaunch {

/// The linker puts this in the place of `Sema::CheckCompletedExpr`, which takes a tenth of a parse
/// to look for warnings even when they are off.
void skipWarningChecks() asm("__wrap_" CUDALAUNCH_WARNING_CHECKS);
void skipWarningChecks() {}

llvm::Expected<std::unique_ptr<clang::CompilerInvocation>>
invocationFor(const ParseOptions &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  const std::vector<std::string> command = commandLine(options);
  Recorder recorder;
  clang::DiagnosticOptions diagnosticOptions;
  clang::CreateInvocationOptions driver;
  driver.VFS = std::move(files);
  driver.Diags =
      clang::CompilerInstance::createDiagnostics(*driver.VFS, diagnosticOptions, &recorder, false);
  std::unique_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(
      llvm::map_to_vector(command, [](const std::string &word) { return word.c_str(); }), driver);
  if (!invocation || !recorder.flagErrors.empty())
    return llvm::createStringError("bad compiler flags: " + llvm::join(recorder.flagErrors, "; "));

  // The prelude leaves every function but the kernels on the host side. This option's one effect
  // on parsing is to let kernels call them.
  invocation->getLangOpts().HIPStdPar = true;
  invocation->getLangOpts().CUDAHostDeviceConstexpr = false;
  invocation->getFrontendOpts().SkipFunctionBodies = true;
  invocation->getDiagnosticOpts().ShowCarets = false;
  // Flags must not make a lint run write files.
  invocation->getDependencyOutputOpts() = {};
  invocation->getDiagnosticOpts().DiagnosticSerializationFile.clear();

  clang::PreprocessorOptions &preprocessor = invocation->getPreprocessorOpts();
  preprocessor.AllowPCHWithCompilerErrors = true;
  preprocessor.WriteCommentListToPCH = false;
  // Clang's own check goes by file times, and misses new headers. A Trace does it instead.
  preprocessor.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  return invocation;
}

std::vector<std::string> libraryFolders(const clang::HeaderSearchOptions &search,
                                        const ParseOptions &options) {
  std::vector<std::string> folders;
  for (const auto &entry : search.UserEntries) {
    const auto namesEntry = [&](llvm::StringRef flag) { return flag.ends_with(entry.Path); };
    // The folders of CPATH and its kin come in other groups.
    const bool isSystem =
        entry.Group == clang::frontend::System || entry.Group == clang::frontend::ExternCSystem;
    if ((isSystem && llvm::none_of(options.flags, namesEntry)) || holdsToolkitHeaders(entry.Path)) {
      folders.push_back(realPath(entry.Path) + "/");
      if (llvm::sys::path::is_absolute(entry.Path))
        folders.push_back(withoutDots(entry.Path) + "/");
    }
  }
  return folders;
}

} // namespace cudalaunch
