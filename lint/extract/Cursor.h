// Where a walk is, and what it knows there.
#pragma once

#include "lint/extract/Program.h"
#include "lint/extract/State.h"
#include "lint/facts/Facts.h"

#include <deque>

namespace cudalaunch {

/// A call in progress.
struct Frame {
  Function function = nullptr;
  Location call = {};
  /// What `this` points to, and for a lambda its closure.
  Expr self = {}, closure = {};
  /// The fields of that closure.
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> captures =
      llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *>();
  /// The object that receives the returned value.
  Expr result = {};
  std::vector<State> returns = {};
  std::vector<Expr> locals = {};
  std::map<const clang::LabelDecl *, std::vector<State>> gotos = {};
  /// The objects whose destructors have yet to run.
  std::vector<std::pair<Expr, const clang::CXXRecordDecl *>> cleanups = {};
};

/// As `Walker::eval` gives it: an address for references and structs.
struct Argument {
  Expr value;
  const clang::Expr *source = nullptr;
};
using Arguments = std::vector<Argument>;

class Cursor {
public:
  Cursor(Program &walked, Function entry, bool isDevice);

  Program &program;
  Layout &layout;
  const Function entryFunction;
  const bool onDevice;
  State state;
  std::deque<Frame> frames;
  /// The ids of the enclosing loops.
  std::vector<int64_t> loops;
  /// The statement, and the variable's declaration, that the walk is in.
  const clang::Stmt *currentStatement = nullptr;
  const clang::VarDecl *currentVariable = nullptr;

  uint64_t nextId() { return mixHash(seed_, ++ids_); }
  /// A value that nothing known went into. For any other, see `AbstractMemory::havoc`.
  Expr unknown(Type type);
  Expr unknown(clang::QualType type);
  Expr builtIn(Op op, int axis);

  /// Where the user's code does this: at the node, or at the call that led into a library.
  Location locate(const clang::Stmt &node) const;
  std::vector<Location> callChain() const;
  Context context() const { return {allOf(state.path), loops}; }

  /// Counts a step, and says whether it is within the limits.
  bool step(int64_t count = 1);
  int64_t steps() const { return steps_; }
  int nesting = 0;
  bool hitLimit = false;

private:
  uint64_t seed_, ids_ = 0;
  int64_t steps_ = 0;
};

} // namespace cudalaunch
