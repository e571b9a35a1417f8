// The things that a thread does.
#pragma once

#include "lint/facts/Expr.h"
#include "lint/facts/Location.h"

#include <variant>

namespace cudalaunch {

constexpr int kWarpSize = 32;

enum class Space : uint8_t { Global, Shared, Constant, Local, Unknown };
enum class AccessKind : uint8_t { Load, Store, Atomic };
enum class AtomicOp : uint8_t {
  Add,
  Sub,
  Min,
  Max,
  And,
  Or,
  Xor,
  Inc,
  Dec,
  Exchange,
  CompareAndSwap
};
/// Which threads take part. A Group is one whose type does not tell.
enum class Scope : uint8_t { Warp, Block, Cluster, Device, System, Group };

/// Where in a kernel's control flow something happens.
struct Context {
  /// True for the threads that get here.
  Expr condition = Expr::boolean(true);
  /// The ids of the enclosing loops, outermost first.
  std::vector<int64_t> loops;
};

struct ProgramPoint {
  Location location = {};
  /// The calls that lead here from the kernel, outermost first.
  std::vector<Location> calls = {};
  Context context = {};
  /// Rises through the kernel's text, with helpers inlined.
  int order = 0;
};

/// What an operation does, apart from where. A `name` is for messages, and is never compared.
namespace op {

struct Access {
  Space space = Space::Unknown;
  AccessKind kind = AccessKind::Load;
  Expr address = {};
  int bytes = 0;
  /// Bytes that one instruction moves, and so the alignment: a float3 takes three instructions
  /// of 4.
  int width = 0;
  /// For a field of a struct that is aligned as a vector: that vector's size, and the place in it.
  int vectorBytes = 0, offsetInVector = 0;
  /// U8 for a struct, which may hold anything.
  Type type = Type::U8;
  bool isVolatile = false;
  /// Whether it goes through a `__restrict__` parameter.
  bool isRestrict = false;
  /// What a store or an atomic writes. Data unless that is an integer which the code shows.
  Expr value = {};
  // For an atomic.
  AtomicOp atomicOp = AtomicOp::Add;
  Scope scope = Scope::Device;
  bool usesResult = false;
  /// False where the compiler or the library copes with any address.
  bool needsAlignment = true;
  /// For a load from shared memory, the Origin that it sets. For a write, the origin of its value:
  /// Origins, joined by Max and chosen by Select.
  Expr origin = Expr::constant(0);
  /// Where it differs between two threads, so does the value that they store, or the data that the
  /// address of a load in a loop follows.
  Expr source = {};
};

struct Barrier {
  std::string name;
  Scope scope = Scope::Block;
  Expr mask = Expr::constant(UINT32_MAX, Type::U32);
  /// Where it differs between two threads, they test different data on their way here.
  Expr source = {};
  /// Whether threads at different statements can meet in it, as in PTX's `bar`.
  bool isNumbered = false;
};

struct Fence {
  std::string name;
  Scope scope = Scope::Device;
};

struct WarpOp {
  enum class Kind : uint8_t { Shuffle, ShuffleUp, ShuffleDown, ShuffleXor, Vote, Match, Reduce };
  std::string name;
  Kind kind = Kind::Vote;
  Expr mask = {};
  /// For a shuffle: the lane or the distance, and the size of the groups that it stays in.
  Expr lane = {}, width = {};
  /// Whether every use of the result stands under a condition of its own.
  bool isResultGuarded = false;
  /// As in Barrier.
  Expr source = {};
  /// For a shuffle: the origin of its value, and the Origin that it sets.
  Expr origin = Expr::constant(0), result = Expr::constant(0);

  bool isShuffle() const { return kind <= Kind::ShuffleXor; }
};

/// Any other library function through which threads work together.
struct Collective {
  std::string name;
  Scope scope = Scope::Group;
  /// The size of the block that it is made for; 0 if any will do.
  int64_t threads = 0;
  /// The shared memory that it works in, if the caller provides that. Null if it needs none.
  Expr storage = {};
};

/// The value is tested or handed on, so the kernel's result may depend on it.
struct Escape {
  Expr value;
};

/// What shows outside the thread, other than through an Access.
struct Effect {
  enum class Kind : uint8_t { Memory, Print, Trap, Clock };
  std::string name;
  Kind kind = Kind::Memory;
  /// Whether it moves data that the cost model does not count.
  bool isUncounted = false;
};

/// Code that is not modelled. It may read any index, touch any memory and synchronise.
struct Opaque {
  /// Such as "inline assembly".
  std::string reason;
  /// Whether a thread may end in it, and never get to the operations after it.
  bool mayExit = false;
};

} // namespace op

template <class What> struct Placed : ProgramPoint, What {
  using Bases = std::pair<ProgramPoint, What>;
};

using Access = Placed<op::Access>;
using Barrier = Placed<op::Barrier>;
using Fence = Placed<op::Fence>;
using WarpOp = Placed<op::WarpOp>;
using Collective = Placed<op::Collective>;
using Escape = Placed<op::Escape>;
using Effect = Placed<op::Effect>;
using Opaque = Placed<op::Opaque>;

using Operation = std::variant<Access, Barrier, Fence, WarpOp, Collective, Escape, Effect, Opaque>;

inline const ProgramPoint &pointOf(const Operation &operation) {
  return *std::visit([](const ProgramPoint &point) { return &point; }, operation);
}

/// Calls `visit` on each expression of a fact, so that it can be rewritten in place.
using ExprVisitor = std::function<void(Expr &)>;
void forEachExpr(Operation &operation, const ExprVisitor &visit);

/// False for a struct too, such as `__half` or `float2`.
inline bool isInteger(const op::Access &access) {
  return access.type != Type::Float && bitsOf(access.type) == 8 * access.bytes;
}

/// Whether the two may touch the same bytes, by their spaces, their types and `__restrict__`. Two
/// pointer parameters may point into one array.
bool mayAlias(const op::Access &a, const op::Access &b);

/// The function's name, if the threads of a warp, a block or a group work together in it.
const std::string *cooperatesThrough(const Operation &operation);

} // namespace cudalaunch
