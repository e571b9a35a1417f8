// Runs a function on symbolic values, host and device code alike.
//
// Both arms of a branch are walked and then merged with Selects. A loop's body is walked once, with
// its induction variables as functions of the loop's Counter. Helpers are inlined.
//
// The contract: on the device, every construct is modelled or leaves an Opaque operation, and a
// value that goes into an unknown leaves an Escape. On the host, a value that code outside the walk
// could have changed is unknown.
#pragma once

#include "lint/extract/AbstractMemory.h"
#include "lint/extract/LaunchRecorder.h"
#include "lint/extract/Slice.h"

namespace cudalaunch {

/// A call, once its arguments are evaluated.
struct CallSite {
  const clang::Expr &expression;
  /// Null for a call through a pointer of unknown value.
  Function callee = nullptr;
  const Meaning *meaning = nullptr;
  std::optional<Argument> self = {};
  Arguments arguments = {};
  /// Whether an override may run in the callee's place.
  bool isVirtual = false;
};

/// Good for one walk. It is public for the classes that handle one kind of construct each.
class Walker : public AbstractMemory {
public:
  using Ast = clang::Expr;
  enum class Mode : uint8_t {
    Device,
    Host,
    /// Host, and into the branches that constants rule out.
    HostEveryBranch,
  };

  Walker(Program &walked, Function entry, Mode mode, FileFacts &facts, Coverage &coverage);
  /// Adds the kernel, or the launches and outgoing calls, to the facts.
  /// Without `entersBody`, the whole kernel is one gap.
  void run(bool entersBody = true);
  /// Makes a host walk keep the constants symbolic, and stay out of other launchers. It fills in
  /// their values.
  void keepSymbolic(EditableConstants &constants) {
    constants_ = &constants;
    isStrict = true;
  }

  /// On the host only.
  std::optional<LaunchRecorder> launches;

  /// A loop or switch in progress.
  struct Breakable {
    bool isLoop = false;
    std::vector<State> breaks = {};
    std::vector<State> continues = {};
    /// For a switch: the state before it, what it tests, and when no case matches.
    std::optional<State> entry = {};
    Expr subject = {};
    Expr unmatched = {};
  };
  std::vector<Breakable> breakables;
  /// How many paths have ended for good, and how many have jumped out of their statement.
  int deadEnds = 0, jumps = 0;
  /// The cells that each loop was seen to change. Kept, so that an inner loop is learnt only once.
  std::map<const clang::Stmt *, std::set<Memory::Place>> changedByLoop;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Expr> opaqueValues;

  // Walker.cpp
  void join(State other);
  void branch(const Expr &condition, llvm::function_ref<void()> then,
              llvm::function_ref<void()> otherwise);
  Expr test(const Ast *condition);
  bool takesEveryBranch() const { return mode_ == Mode::HostEveryBranch && frames.size() == 1; }
  void endPath();
  /// What every construct without a model must call.
  void addGap(const clang::Stmt *where, std::string reason, bool mayExit = false);

  // WalkStatements.cpp, WalkLoops.cpp and WalkAssembly.cpp
  void walk(const clang::Stmt *statement);
  void walkLoop(const clang::Stmt &statement);
  void walkAssembly(const clang::GCCAsmStmt &assembly);

  // WalkExpressions.cpp. `eval` gives a scalar's value, and the address of anything else.
  Expr eval(const Ast *expression);
  /// The value of a scalar, read from memory if need be.
  Expr valueOf(const Ast *expression);
  Expr evalUnknown(const Ast &expression);

  // WalkObjects.cpp
  void declare(const clang::VarDecl &variable);
  Expr variableAddress(const clang::VarDecl &variable);
  /// What a name of the variable means here: in a lambda it may be a copy.
  Expr referentOf(const clang::VarDecl &variable);
  void initialize(const Expr &address, clang::QualType type, const Ast *initializer);
  Expr makeClosure(const clang::LambdaExpr &lambda);
  /// The object's destructor will run at the end of its scope or full expression.
  void addCleanup(const Expr &address, clang::QualType type, const clang::Stmt *where);
  void runCleanups(size_t first);

  // WalkCalls.cpp
  Expr evalCall(const clang::CallExpr &call);
  Arguments evalArguments(llvm::ArrayRef<const Ast *> sources);
  Expr callFunction(const CallSite &call);
  bool shouldInline(Function definition);
  Expr inlineCall(Function definition, const Expr &self, const Arguments &arguments,
                  const Ast &call);

  // OpaqueCalls.cpp: code that the walk does not follow.
  Expr callOpaque(const CallSite &call);
  /// How far such code can get with what it is handed.
  enum class Range : uint8_t { Target, Reachable, ReachableLater };
  void escape(const Argument &argument, Range range, bool overwrites = false);
  /// Forgets the globals that the function may write. Null stands for any function.
  void forgetWritesOf(Function function);
  void forgetVariablesOf(const clang::Stmt *code);

  // ErrorRecovery.cpp: the stretches of a block that errors kept out of the AST.
  void walkGap(const clang::CompoundStmt &block, clang::SourceLocation after,
               clang::SourceLocation before, size_t &nextLost);
  const clang::VarDecl *variableNamed(llvm::StringRef name) const;

private:
  void bindEntryParameters();
  void walkBody(Function definition);
  void createGlobal(const clang::VarDecl &variable, const Expr &address);
  void initializeList(const Expr &address, clang::QualType type, llvm::ArrayRef<Ast *> values,
                      const Ast *filler = nullptr);
  /// For a part that has no address of its own, such as a bit-field.
  void initializePart(const Expr &whole, std::optional<int64_t> offset, clang::QualType type,
                      const Ast *initializer);
  void construct(const Expr &address, clang::QualType type,
                 const clang::CXXConstructExpr &construction);
  void escapeClosure(const Argument &argument, const clang::CXXRecordDecl &closure);
  void distrustNamed(const Program::Span &gap);
  void walkLostLaunch(const WrittenLaunch &written);

  Mode mode_;
  FileFacts &facts_;
  Coverage &coverage_;
  llvm::StringMap<std::vector<const clang::VarDecl *>> names_;
  EditableConstants *constants_ = nullptr;
  /// The globals that the walk may come to read.
  std::optional<llvm::SetVector<const clang::VarDecl *>> globals_;
};

} // namespace cudalaunch
