// What one look at the whole file tells the walker: which functions exist, which of them lead to a
// launch, and which variables ever change.
#pragma once

#include "lint/extract/Layout.h"
#include "lint/extract/SourceText.h"
#include "lint/library/Library.h"
#include "lint/parse/Parse.h"

#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/SetVector.h>

#include <map>
#include <set>

namespace cudalaunch {

using Function = const clang::FunctionDecl *;

/// What a function's own body does.
struct Summary {
  llvm::SetVector<Function> mentions;
  /// Globals that it may change.
  llvm::SetVector<const clang::VarDecl *> writes;
  std::vector<const WrittenLaunch *> launches;
  /// Whether it passes sizes to a function that another file defines.
  bool callsOut = false;
  /// Whether it calls through a pointer, a virtual method, or a function of another file.
  bool callsUnknown = false;
  /// The globals that it names and that are not const.
  llvm::SetVector<const clang::VarDecl *> globals;
  int nodes = 0;
};

class BuildVariants;

class Program {
public:
  explicit Program(const ParsedFile &file);
  ~Program();

  clang::ASTContext &context;
  const ParsedFile &file;
  Layout layout;
  SourceText text;

  /// The user's functions that have bodies, template patterns and instantiations alike.
  const std::vector<Function> &functions() const { return functions_; }
  const std::vector<const clang::VarDecl *> &globals() const { return globals_; }
  const llvm::SetVector<Function> &kernels() const { return kernels_; }
  /// The instances that were left to the device side.
  const std::vector<Function> &skippedKernels() const { return skippedKernels_; }
  Function definitionOf(Function function);
  const std::string &keyOf(Function function);
  std::string nameOf(Function function) const;
  /// The function's address as a value, and back.
  Expr addressOf(Function function);
  Function functionAt(const Expr &address) const;
  bool isAddressed(Function function) const { return addressed_.contains(function); }

  /// Whether the code names the function other than to call or launch it.
  bool isAddressTaken(Function function) { return addressTaken_.contains(keyOf(function)); }
  /// Whether the word there declares or names a variable.
  bool isVariableAt(clang::SourceLocation word);
  BuildVariants &variants();

  /// The value of a constant expression of scalar type.
  std::optional<Expr> constantOf(const clang::Expr &expression);

  const Summary &summaryOf(Function function);
  /// The function and all that it may call.
  const llvm::SetVector<Function> &reachableFrom(Function function);
  bool leadsToLaunch(Function function);
  bool isDefinedElsewhere(Function function);
  /// Whether it leads to a launch, and some call of it is one that the walks do not follow.
  bool mayHaveOtherCallers(Function function);

  /// Whether it is the user's, and this file does not show what it does.
  bool isUnknown(Function function);
  /// Null for the user's own functions, and for those of a library that have no model. `object` is
  /// the type that it is called on.
  const Meaning *meaningOf(Function function, const clang::CXXRecordDecl *object = nullptr);
  /// Whether code of this file may change it, and whether that may happen before `main` starts.
  bool isWritten(const clang::VarDecl &global) const;
  bool isWrittenBeforeMain(const clang::VarDecl &global) const {
    return beforeMain_.contains(global.getCanonicalDecl());
  }
  /// The globals that kernels can write and the host can read.
  const std::vector<const clang::VarDecl *> &managedGlobals() const { return managed_; }
  /// Whether a file that is linked with this one may change it.
  bool isWrittenElsewhere(const clang::VarDecl &global) const;
  /// Whether it holds `main`, and calls no function of another file.
  bool isWholeProgram() const { return isWholeProgram_; }
  /// The constant that every initialiser of, and assignment to, a member gives it.
  std::optional<int64_t> onlyValueOf(const clang::FieldDecl &field);
  /// Whether the body of a kernel could change what was found about host code so far: by a launch,
  /// or by a write to a managed variable or to a member that was taken as constant.
  bool mayRestOnKernels();

  const WrittenLaunch *launchAt(clang::SourceLocation location) const;
  /// The launches written directly in a block that an error kept out of the AST.
  std::span<const WrittenLaunch *const> lostIn(const clang::CompoundStmt &block) const;
  /// The kernel that a launch names, for when Clang could not resolve it.
  Expr kernelNamedBy(const WrittenLaunch &launch);

  /// Instantiates a kernel template with the arguments that `written` spells plainly, and with
  /// assumed ones for the rest.
  Function instantiate(const clang::FunctionTemplateDecl &pattern,
                       std::span<const WrittenLaunch::Tokens> written);
  struct Assumption {
    std::string text;
    bool coversSize = false;
  };
  Assumption assumptionOf(Function kernel) const { return assumptions_.lookup(kernel); }

  /// The range as offsets into one file, if it lies in one.
  struct Span {
    clang::FileID file;
    unsigned begin = 0, end = 0;
    bool holds(const Span &inner) const {
      return file == inner.file && begin <= inner.begin && inner.end <= end;
    }
  };
  Span spanOf(clang::SourceRange range) const;
  bool hasErrorBetween(clang::FileID id, unsigned after, unsigned before) const;
  bool isIncomplete(Function function) const;

private:
  void scan(const clang::Stmt *node, const clang::Stmt *parent, Summary &summary);
  void scanRoot(const clang::Stmt *root, bool isPattern, Summary &summary);
  void scanStartUp(llvm::ArrayRef<const clang::VarDecl *> globals);
  void noteWrite(const clang::Expr &target, const clang::Expr *value);
  void noteValue(const clang::FieldDecl &field, const clang::Expr *value);
  bool isAssignedAt(clang::SourceLocation mention) const;
  void placeLostLaunches();
  bool isEnteredUnseen(Function function);

  std::vector<Function> functions_, skippedKernels_;
  llvm::SetVector<Function> kernels_;
  llvm::StringMap<std::vector<Function>> byName_;
  llvm::DenseMap<uint64_t, Function> byAddress_;
  llvm::DenseSet<Function> addressed_, runBeforeMain_;
  std::unordered_map<Function, std::string> keys_;
  std::unordered_map<Function, Summary> summaries_;
  std::unordered_map<Function, llvm::SetVector<Function>> reachable_;
  llvm::DenseMap<Function, bool> launching_;
  llvm::DenseMap<Function, Assumption> assumptions_;
  llvm::DenseMap<const clang::Expr *, std::optional<Expr>> constants_;
  llvm::DenseSet<const clang::VarDecl *> written_, beforeMain_;
  std::vector<const clang::VarDecl *> globals_, managed_;
  llvm::StringSet<> addressTaken_;
  std::optional<llvm::DenseSet<clang::SourceLocation>> variableWords_;
  /// The name that the call in hand calls or launches.
  const clang::Stmt *callee_ = nullptr;
  std::optional<llvm::DenseSet<Function>> calledUnseen_;
  std::unique_ptr<BuildVariants> variants_;
  bool isWholeProgram_ = false, trustsField_ = false;
  llvm::DenseMap<std::pair<Function, const clang::CXXRecordDecl *>, const Meaning *> meanings_;
  llvm::DenseMap<const clang::FieldDecl *, std::optional<int64_t>> fieldValues_;
  llvm::DenseMap<clang::SourceLocation, const WrittenLaunch *> launches_;
  llvm::DenseSet<const WrittenLaunch *> kept_;
  std::vector<std::pair<const clang::CompoundStmt *, Summary *>> blocks_;
  llvm::DenseMap<clang::SourceLocation, std::vector<const WrittenLaunch *>> lost_;
  std::set<std::pair<clang::FileID, unsigned>> errorOffsets_;
};

/// The function itself, or for a lambda the one that it is written in.
Function ownerOf(Function function);

/// Where a call's `<<<` or launch function is written. Invalid for any other call.
clang::SourceLocation launchLocation(const clang::CallExpr &call);

bool isInMainFile(const Program &program, Function function);

/// The name under which the library table lists it, as a member of `object` if that is given.
std::string libraryNameOf(const clang::NamedDecl &declaration,
                          const clang::CXXRecordDecl *object = nullptr);

/// That of the function which it calls directly.
const Meaning *meaningOf(Program &program, const clang::CallExpr &call);

/// The `operator()`s of a type of the user's, which a library that is handed one may call.
std::vector<Function> callOperatorsOf(Program &program, const clang::CXXRecordDecl &record);

} // namespace cudalaunch
