// Writes down what a walk over a kernel finds.
#pragma once

#include "lint/extract/Cursor.h"
#include "lint/extract/Outlining.h"
#include "lint/extract/Provenance.h"
#include "lint/extract/Texels.h"

namespace cudalaunch {

class Substitution;

class KernelRecorder {
public:
  explicit KernelRecorder(Cursor &cursor) : at_(cursor) {}

  Provenance provenance;
  Texels texels;

  ProgramPoint pointOf(const clang::Stmt *where);
  /// Adds the operation at the node, or else at the statement that the walk is in.
  template <class What> void add(const clang::Stmt *where, What what) {
    if (at_.state.live)
      push(Placed<What>{pointOf(where), std::move(what)});
  }
  /// Null if no thread gets here, or the type has no size.
  Access *addAccess(AccessKind kind, const Expr &address, clang::QualType type,
                    const clang::Stmt &where);
  void addFetch(const clang::Expr &call, const Expr &texture, const Expr &x,
                const std::optional<Expr> &y);
  void addEscape(const Expr &value);
  void addLoop(Loop loop) { kernel_.loops.push_back(std::move(loop)); }
  /// `variable` is the one that `base` points into, if any.
  void addSubscript(const clang::ArraySubscriptExpr &subscript, const Expr &base, const Expr &index,
                    const clang::VarDecl *variable);
  void addNarrowing(const clang::Expr &expression, const Expr &value);

  /// The value is about to become one of the type.
  void addPromotion(const clang::Expr &value, clang::QualType type);
  void noteValue(const clang::Expr &expression, const Expr &value);

  void addExit(const clang::Stmt &where) { kernel_.exits.push_back(pointOf(&where)); }
  void addCast(const clang::CastExpr &conversion, const Expr &address);
  /// Runs `walk`, and lists the statement if that accesses shared memory.
  void addStatement(const clang::Stmt &statement, llvm::function_ref<void()> walk);

  Expr newOrigin() { return Expr::leaf(Op::Origin, Type::I64, static_cast<int64_t>(at_.nextId())); }
  /// The value was just read from the GPU's memory.
  void noteLoaded(const Expr &address, const Expr &value);
  /// The shared memory that a library's objects were constructed with: by object, and the last of
  /// each type, for a temporary that is copied before its use.
  std::map<Expr, Expr> storages;
  std::map<const clang::DeclContext *, Expr> lastStorages;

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
    size_t operations = 0, loops = 0, columns = 0, localIndices = 0, narrowings = 0, work = 0,
           exits = 0, statements = 0, casts = 0, sources = 0, promotions = 0, values = 0,
           fetches = 0;
  };
  Mark mark() const;
  void rollBack(const Mark &mark);
  void rewriteSince(const Mark &mark, Substitution &substitution);

  Kernel finish();

private:
  void addSources();
  void push(Operation operation);
  op::Access targetOf(const Expr &address, Type type) const;

  Cursor &at_;
  Kernel kernel_;
  ExpressionValues values_;
  bool mayBeRewritten_ = true;
  std::map<Expr, Space> spaces_;
  /// The last store to each array, by the type that was stored, with the version that it began.
  std::map<std::pair<Expr, Type>, std::pair<op::Access, int64_t>> written_;
  int64_t versions_ = 0, allWritten_ = 0;
  /// Identifies the path and loops of the last Work.
  uint64_t workPlace_ = 0;
  int order_ = 0, sharedAccesses_ = 0;
  /// The array and the Origin of the last load from shared memory.
  std::pair<Expr, Expr> lastLoad_;
};

} // namespace cudalaunch
