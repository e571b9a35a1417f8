// Writes down what a walk over a kernel finds.
#pragma once

#include "lint/extract/Cursor.h"

namespace cudalaunch {

class Substitution;

class KernelRecorder {
public:
  explicit KernelRecorder(Cursor &cursor) : at_(cursor) {}

  /// Adds the operation at the node, or else at the statement that the walk is in.
  template <class What> void add(const clang::Stmt *where, What what) {
    if (at_.state.live)
      push(Placed<What>{pointOf(where), std::move(what)});
  }
  /// Null if no thread gets here, or the type has no size.
  Access *addAccess(AccessKind kind, const Expr &address, clang::QualType type,
                    const clang::Stmt &where);
  void addEscape(const Expr &value);
  void addLoop(Loop loop) { kernel_.loops.push_back(std::move(loop)); }
  void addSubscript(const clang::ArraySubscriptExpr &subscript, const Expr &base,
                    const Expr &index);
  void addNarrowing(const clang::Expr &expression, const Expr &value);

  void tally(double Work::*kind, double instructions);
  void tally(const clang::BinaryOperator &operation, const Expr &right);

  /// Makes the variable one that lives in the GPU's memory.
  void place(const clang::VarDecl &variable, const Expr &address, Space space);
  bool isPlaced(const Expr &root) const { return spaces_.contains(root); }
  Space spaceOf(const Expr &address) const;

  /// Two loads of one address are equal while their versions are.
  Expr versionOf(const Expr &address, Type type, bool isVolatile);
  /// For a point after which any memory may hold something else.
  void startVersion() { allWritten_ = ++versions_; }

  /// How many facts there were at some moment.
  struct Mark {
    size_t operations = 0, loops = 0, columns = 0, localIndices = 0, narrowings = 0, work = 0;
  };
  Mark mark() const;
  void rollBack(const Mark &mark);
  void rewriteSince(const Mark &mark, Substitution &substitution);

  Kernel finish();

private:
  ProgramPoint pointOf(const clang::Stmt *where) const;
  void push(Operation operation);
  op::Access targetOf(const Expr &address, Type type) const;

  Cursor &at_;
  Kernel kernel_;
  std::map<Expr, Space> spaces_;
  /// The last store to each array, by the type that was stored, with the version that it began.
  std::map<std::pair<Expr, Type>, std::pair<op::Access, int64_t>> written_;
  int64_t versions_ = 0, allWritten_ = 0;
  /// Identifies the path and loops of the last Work.
  uint64_t workPlace_ = 0;
};

} // namespace cudalaunch
