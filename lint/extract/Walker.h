// Runs a function on symbolic values, host and device code alike.
//
// Both arms of a branch are walked and then merged with Selects. A loop's body is walked once, with
// its induction variables as functions of the loop's Counter. Helpers are inlined. Whatever is not
// understood becomes an unknown, so the walker may miss a value but does not invent one.
#pragma once

#include "lint/extract/Program.h"
#include "lint/extract/Slice.h"
#include "lint/extract/State.h"
#include "lint/facts/Facts.h"
#include "lint/facts/Polynomial.h"

#include <clang/AST/StmtCXX.h>

#include <set>

namespace cudalaunch {

class Substitution;

/// Which functions and launch sites the host walks have reached so far.
struct Coverage {
  llvm::DenseSet<Function> functions;
  llvm::DenseSet<uint64_t> sites;
};

/// Good for one walk.
class Walker {
public:
  using Ast = clang::Expr;
  enum class Mode : uint8_t {
    Device,
    Host,
    /// Host, and into the branches that constants rule out.
    HostEveryBranch,
  };

  Walker(Program &program, Function entry, Mode mode, FileFacts &facts, Coverage &coverage);
  /// Adds the kernel, or the launches and outgoing calls, to the facts.
  void run();
  /// Makes a host walk keep the knobs symbolic, and stay out of other launchers. It fills in their
  /// values.
  void keepSymbolic(EditableConstants &constants) { constants_ = &constants; }

private:
  /// A call in progress.
  struct Frame {
    Function function = nullptr;
    Location call = {};
    Expr self = {};
    /// The object that receives the returned value.
    Expr result = {};
    std::vector<State> returns = {};
    std::vector<Expr> locals = {};
    std::map<const clang::LabelDecl *, std::vector<State>> gotos = {};
  };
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
  struct LoopParts {
    const clang::Stmt *loop = nullptr;
    const clang::Stmt *declaration = nullptr;
    const Ast *condition = nullptr;
    const clang::Stmt *element = nullptr;
    const clang::Stmt *body = nullptr;
    const Ast *increment = nullptr;
    bool testsLast = false;
  };
  /// How many facts there were at some moment.
  struct Mark {
    size_t accesses, loops, events, work, launches, calls, returns;
  };
  struct Argument {
    /// As `eval` gives it: an address for references and structs.
    Expr value;
    const Ast *source = nullptr;
  };
  using Arguments = std::vector<Argument>;

  // Walker.cpp: the walk as a whole.
  bool onDevice() const { return mode_ == Mode::Device; }
  uint64_t nextId();
  Expr unknown(Type type);
  Expr unknown(clang::QualType type);
  bool step();
  void bindEntryParameters();
  void join(State other);
  /// Where the user's code does this: at the node, or at the call that led into a library.
  Location locate(const clang::Stmt &node) const;
  std::vector<Location> callChain() const;
  Context context() const;

  // WalkStatements.cpp
  void walk(const clang::Stmt *statement);
  void walkBlock(const clang::CompoundStmt &block);
  void walkIf(const clang::IfStmt &statement);
  void walkSwitch(const clang::SwitchStmt &statement);
  void walkCase(const clang::SwitchCase &label);
  void walkJump(const clang::Stmt &jump);
  void walkAssembly(const clang::GCCAsmStmt &assembly);
  void branch(const Expr &condition, llvm::function_ref<void()> then,
              llvm::function_ref<void()> otherwise);
  Expr test(const Ast *condition);
  void endPath();

  // WalkLoops.cpp
  bool walkIfLoop(const clang::Stmt &statement);
  void walkLoop(const LoopParts &parts);
  std::vector<State> iterate(const LoopParts &parts);
  /// Observes what a round leaves in variables from outside the loop, which the walk then drops.
  void markLeftEscaped(const Memory &left, const Memory &start, bool onlyNewCells = false);
  Mark mark() const;
  void rollBack(const Mark &mark);
  void rewriteSince(const Mark &mark, Substitution &substitution);

  // WalkExpressions.cpp. `eval` gives a scalar's value, and the address of anything else.
  Expr eval(const Ast *expression);
  Expr evalNode(const Ast &expression);
  /// The value of a scalar, read from memory if need be.
  Expr valueOf(const Ast *expression);
  std::optional<Expr> constantOf(const Ast &expression) const;
  Expr evalName(const clang::ValueDecl &declaration, const Ast &where);
  Expr evalMember(const clang::MemberExpr &member);
  Expr evalCast(const clang::CastExpr &conversion);
  Expr evalUnary(const clang::UnaryOperator &operation);
  Expr evalBinary(const clang::BinaryOperator &operation);
  Expr evalChoice(const Ast *condition, const Ast *then, const Ast *otherwise);
  Expr evalUnknown(const Ast &expression);
  Expr arithmetic(clang::BinaryOperatorKind kind, const Expr &a, clang::QualType aType,
                  const Expr &b);
  Expr convert(const Expr &value, Type type);
  Expr element(const Expr &pointer, const Expr &index, clang::QualType type);

  // WalkMemory.cpp
  Expr objectFor(const void *owner);
  Expr newObject(const void *owner);
  void declare(const clang::VarDecl &variable);
  Expr variableAddress(const clang::VarDecl &variable);
  void createGlobal(const clang::VarDecl &variable, const Expr &address);
  void fill(const Expr &address, clang::QualType type, const std::string &name,
            llvm::function_ref<Expr(const Scalar &, const std::string &)> make);
  void initialize(const Expr &address, clang::QualType type, const Ast *initializer);
  void initializeList(const Expr &address, clang::QualType type, llvm::ArrayRef<Ast *> values);
  void assign(const Expr &address, clang::QualType type, const Expr &value, const Ast *where);
  bool isTracked(const Expr &address) const;
  Space spaceOf(const Expr &address) const;
  Expr load(const Expr &address, clang::QualType type, const Ast *where);
  Expr read(const Expr &address, Type type, int bytes);
  void write(const Expr &address, const Expr &value, int bytes);
  void forget(const Expr &address, int64_t bytes);
  void record(AccessKind kind, const Expr &address, clang::QualType type, const Ast *where);

  // WalkCalls.cpp
  Expr evalCall(const clang::CallExpr &call);
  void construct(const Expr &address, const clang::CXXConstructExpr &construction);
  Expr evalLambda(const clang::LambdaExpr &lambda);
  Expr callFunction(Function callee, const std::optional<Argument> &self,
                    const Arguments &arguments, const Ast &call);
  bool shouldInline(Function definition);
  Expr inlineCall(Function definition, const Expr &self, const Arguments &arguments,
                  const Ast &call);
  void walkBody(Function definition);
  Expr callOpaque(Function callee, const std::optional<Argument> &self, const Arguments &arguments,
                  const Ast &call);
  void escape(const Argument &argument, bool overwrites);
  Arguments evalArguments(llvm::ArrayRef<const Ast *> sources);
  std::map<int64_t, Expr> slotsOf(const Arguments &arguments);

  // Intrinsics.cpp: library functions whose meaning is known.
  std::optional<Expr> callIntrinsic(Function callee, const Arguments &arguments, const Ast &call);
  std::optional<Expr> callMemoryIntrinsic(llvm::StringRef name, const Arguments &arguments,
                                          const Ast &call);
  std::optional<Expr> callGroupMethod(Function callee, const clang::CallExpr &call);
  Expr scalarOf(const Argument &argument);
  Expr builtIn(Op op, int axis);
  Expr linearRank(Op index, Op extent);
  Expr materialize(const Dim3 &value, const void *owner);

  // WalkEvents.cpp: what a kernel does besides its accesses.
  Event &addEvent(Event::Kind kind, const clang::Stmt *where, std::string name = {});
  /// Must see every value that the walk is about to lose track of, and the cells of an object.
  void markEscaped(const Expr &value);
  void tally(double Work::*kind, double instructions);
  void tallyOperation(const clang::BinaryOperator &operation, const Expr &right);
  void noteNarrowing(const Ast &expression, const Expr &value);
  void noteSubscript(const clang::ArraySubscriptExpr &subscript, const Expr &base,
                     const Expr &index);
  void noteOpaqueCall(Function callee, const std::optional<Argument> &self,
                      const Arguments &arguments, const Ast &call);
  void finishEvents();

  // WalkOddities.cpp: launch configurations that do not mean what they seem to.
  void noteComma(const Expr &address, const clang::CXXConstructExpr &construction);
  /// Gives a static local that is set from the first call's arguments values of its own.
  void noteFrozen(const clang::VarDecl &variable);
  std::vector<SuspiciousConfig> suspicionsOf(const Launch &launch) const;

  // WalkLaunches.cpp
  Expr evalLaunch(const clang::CallExpr &call, const WrittenLaunch &written);
  void readApiLaunch(const clang::CallExpr &call, Launch &launch);
  void noteQuotient(const clang::BinaryOperator &division, const Expr &dividend,
                    const Expr &divisor);
  /// `rounded` is the ceiling of `quotient`, or one more than it.
  void noteRoundingUp(const Ast &quotient, const Expr &rounded);
  /// Follows `cudaMalloc`, and says whether the call is one.
  bool allocate(Function callee, const Arguments &arguments);
  Dim3 dim3Of(const Ast *expression);
  Dim3 dim3At(const Expr &address);
  void addLaunch(Launch launch, const WrittenLaunch &written);

  // WalkDamage.cpp: the stretches of a block that errors kept out of the AST.
  friend class TokenReader;
  void walkGap(const clang::CompoundStmt &block, clang::SourceLocation after,
               clang::SourceLocation before, size_t &nextLost);
  void distrust(const Program::Span &gap);
  void walkLostLaunch(const WrittenLaunch &written);
  const clang::VarDecl *variableNamed(llvm::StringRef name) const;

  Program &program_;
  Layout &layout_;
  Function entry_;
  Mode mode_;
  FileFacts &facts_;
  Coverage &coverage_;
  Kernel kernel_;

  State state_;
  std::deque<Frame> frames_;
  std::vector<Breakable> breakables_;
  std::vector<int64_t> loops_;
  /// The cells that each loop was seen to change. Kept, so that an inner loop is learnt only once.
  std::map<const clang::Stmt *, std::set<Memory::Place>> carried_;
  llvm::DenseMap<const void *, Expr> objects_;
  /// The spaces of the variables that live in the GPU's memory.
  std::map<Expr, Space> spaces_;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Expr> opaqueValues_;
  llvm::DenseMap<const clang::CXXRecordDecl *, Expr> lambdaSelves_;
  llvm::StringMap<std::vector<const clang::VarDecl *>> names_;

  EditableConstants *constants_ = nullptr;
  /// The statement, and the variable's declaration, that the walk is in.
  const clang::Stmt *statement_ = nullptr;
  const clang::VarDecl *declared_ = nullptr;
  /// Identifies the path and loops of the last Work.
  uint64_t workPlace_ = 0;
  /// Each with the value that carries it.
  std::vector<std::pair<Expr, SuspiciousConfig>> suspicions_;

  struct RoundedUp {
    Polynomial quotient, divisor;
    Expr count;
  };
  /// Constants fold, so a grid's value alone does not tell what it was computed from.
  std::vector<RoundedUp> roundedUp_;
  std::map<Expr, Expr> allocations_;

  uint64_t seed_;
  uint64_t ids_ = 0;
  int64_t steps_ = 0;
  int nesting_ = 0;
  /// How many paths have ended for good, and how many have jumped out of their statement.
  int deadEnds_ = 0, jumps_ = 0;
  bool hitLimit_ = false;
};

} // namespace cudalaunch
