// What a kernel does, with its parameters left open.
#pragma once

#include "lint/facts/Operation.h"
#include "lint/facts/Outline.h"

#include <llvm/ADT/STLExtras.h>
#include <set>

namespace cudalaunch {

/// A variable that one iteration leaves to the next.
struct CarriedVariable {
  enum class Kind : uint8_t {
    /// It has a closed form in the loop's Counter.
    Induction,
    /// The loop only folds values into it, with `op`.
    Reduction,
    Other,
  };
  std::string name;
  Kind kind = Kind::Other;
  Op op = Op::Add;
};

/// What one iteration does to a variable.
struct Recurrence {
  /// The leaf that stands for the variable in the loop's body.
  Expr placeholder;
  Expr initial;
  /// Its value at the end of the body, in terms of the placeholders.
  Expr next;
};

struct Loop {
  int64_t id = 0;
  /// True for the threads that finish the iteration which the loop's Counter names.
  Expr continues;
  /// The loop's own condition, if it is tested before each iteration, and else true.
  Expr test = Expr::boolean(true);
  /// Whether a `break`, `return` or `goto` leaves it.
  bool hasOtherExit = false;
  // The rest is for a kernel's loops. The point is that of the whole statement.
  ProgramPoint point = {};
  Location body = {};
  /// Whether its index steps by an unsigned amount that is no constant, such as blockDim.x. The
  /// compiler cannot count the iterations then, and does not unroll it.
  bool staysRolled = false;
  std::vector<CarriedVariable> carried = {};
  /// The integers that have no closed form, and the origins of the variables. A host loop lists
  /// those that it sets to a constant or a choice.
  std::vector<Recurrence> recurrences = {};
  /// What stands, after the loop, for its number of iterations, and for "did not jump past here".
  Expr trips = {}, endsNormally = {};
};

/// A statement that accesses shared memory, and before which another can be inserted.
struct Statement {
  ProgramPoint point;
  Insertion before;
};

/// A pointer that is converted to a more strictly aligned type.
struct PointerCast {
  Location location;
  Expr address;
};

/// The last index into a shared array of rows.
struct Column {
  Context context;
  Expr array, index;
};

/// An index into a thread's own array that is no constant.
struct LocalIndex {
  Location location;
  Context context;
  std::string array;
  int64_t bytes = 0;
  Expr index;
  /// Whether an unknown in it is computed from what no compiler can know.
  bool followsData = false;
};

/// A product computed in 32 bits, or a wider value cut to 32.
struct Narrowing {
  Location location;
  Expr value;
  /// The variable that it sets, if any.
  std::string variable = {};
  /// Where they can be edited: its first factor, and that variable's type.
  Excerpt factor = {}, variableType = {};
};

/// The arithmetic of a stretch of straight code, in instructions.
struct Work {
  Context context;
  double floats = 0, doubles = 0;
  /// Integer sums, products and tests, many of which the compiler folds away, and all the rest.
  double indices = 0, others = 0;
  /// Only the cost model's copy of a kernel counts these here.
  double barriers = 0, shuffles = 0;
};

/// Arithmetic on floats that only its literals make run in double precision.
struct Promotion {
  ProgramPoint point = {};
  /// Without text where a macro hides them.
  std::vector<Excerpt> literals = {};
  /// What it takes in single precision, and how many more of the Work's doubles it takes now.
  double instructions = 0, extraDoubles = 0;
};

struct SharedArray {
  Expr root;
  std::string name;
  Location location;
  /// 0 when the launch sizes it, or an error hides its type.
  int64_t bytes = 0;
  bool isDynamic = false;
  int64_t elementBytes = 0, alignment = 1;
  /// As written, if it is a built-in type that host code can name.
  std::string elementType = {};
  /// The last extent of an array of rows, and its text if the array is only ever indexed in full.
  int64_t columns = 0;
  Excerpt columnsText = {};
};

struct Parameter {
  enum class Kind : uint8_t { Pointer, Integer, Float, Struct };
  struct Value {
    std::string type;
    Kind kind = Kind::Struct;
    int64_t bytes = 0;
  };
  std::string name;
  Value value;
  /// What a pointer points to.
  Value element = {};
  /// For a struct: its scalars, named as in "image.size.x", each with its offset.
  std::vector<Parameter> fields = {};
  int64_t offset = 0;
};

/// What of a kernel its analysis depends on. A header's kernel can differ from file to file.
struct KernelDigest {
  uint64_t hash = 0;
  /// The parameters that its addresses and guards read.
  std::set<int64_t> slots;
};

template <class T> auto only(auto &operations) {
  return llvm::map_range(
      llvm::make_filter_range(operations,
                              [](const Operation &one) { return std::holds_alternative<T>(one); }),
      [](auto &one) -> auto & { return *std::get_if<T>(&one); });
}

struct Kernel {
  /// Tells it from its overloads and other instantiations, in any file.
  std::string key;
  std::string name;
  /// The mangled name.
  std::string symbol;
  Location location;
  /// Of its tokens and those of the user's functions that it calls.
  uint64_t sourceHash = 0;
  bool isExternal = false;
  /// For a second copy, as the newest compile target has it: that target, such as 90.
  int target = 0;
  /// What had to be assumed to instantiate it, such as "T = float".
  std::string assumption;
  /// Whether that includes a template argument which may be a size.
  bool assumesSize = false;
  /// Whether a compiler error or a limit of the analysis hides a part of it.
  bool isIncomplete = false;
  /// Whether a header declares it for other files, and does not define it.
  bool isDeclaredElsewhere = false;
  /// Whether the code names it other than to launch it.
  bool isAddressTaken = false;
  /// How often the text names it besides its declarations, be that text active or not.
  int mentions = 0;
  /// What may make it another kernel in another build.
  std::optional<Remark> buildDependence;
  /// Whether an attribute groups its blocks into clusters.
  bool hasCluster = false;
  /// From `__launch_bounds__`; 0 without.
  int64_t maxThreads = 0;
  std::vector<Parameter> parameters;
  std::vector<SharedArray> sharedArrays;
  /// The `x` or `y` of every built-in index, if exchanging these exchanges the two axes.
  std::vector<Excerpt> axisLetters;
  /// In program order, with both arms of a branch and one iteration of a loop. Only the escapes of
  /// one value are merged.
  std::vector<Operation> operations;
  /// Texture fetches, as loads at estimated addresses. They bear on the cost, and on no proof.
  std::vector<Access> fetches;
  std::vector<Loop> loops;
  std::vector<Column> columns;
  std::vector<LocalIndex> localIndices;
  std::vector<Narrowing> narrowings;
  std::vector<Work> work;
  /// Where a thread returns from the kernel.
  std::vector<ProgramPoint> exits;
  std::vector<Statement> statements;
  std::vector<PointerCast> casts;
  std::vector<Promotion> promotions;
  /// Null for a kernel that is not rewritten: one whose threads work together, or that has a gap.
  std::shared_ptr<const Outline> outline;
  KernelDigest digest;

  /// The operations of one kind.
  template <class T> auto all() const { return only<T>(operations); }
  auto accesses() const { return all<Access>(); }
  auto accesses() { return only<Access>(operations); }
  template <class T> bool has() const { return !all<T>().empty(); }
  /// The place in `operations` of one of them.
  size_t indexOf(const ProgramPoint &operation) const;
};

void forEachExpr(Loop &loop, const ExprVisitor &visit);
void forEachExpr(Column &column, const ExprVisitor &visit);
void forEachExpr(LocalIndex &local, const ExprVisitor &visit);
void forEachExpr(Kernel &kernel, const ExprVisitor &visit);

/// Whether an address, a condition or a value follows one of the built-in indices.
bool readsIndex(const Kernel &kernel, Uses mask);
size_t countAccesses(const Kernel &kernel);
/// Drops the operations that no thread gets to, and the accesses through a null pointer.
void dropUnreached(Kernel &kernel);
/// Leaves the accesses, the loops and the work.
void keepAccesses(Kernel &kernel);
/// One remark for each place that is not modelled.
std::vector<Remark> gapsOf(const Kernel &kernel);
/// Whether code that is not modelled may end a thread before it gets to the operation.
bool mayExitBefore(const Kernel &kernel, const ProgramPoint &operation);

} // namespace cudalaunch
