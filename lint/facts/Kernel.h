// What a kernel does, with its parameters left open.
#pragma once

#include "lint/facts/Expr.h"
#include "lint/facts/Location.h"

#include <set>

namespace cudalaunch {

enum class Space : uint8_t { Global, Shared, Constant, Local, Unknown };
enum class AccessKind : uint8_t { Load, Store, Atomic };

/// Where in a kernel's control flow something happens.
struct Context {
  /// True for the threads that get here.
  Expr condition = Expr::boolean(true);
  /// The ids of the enclosing loops, outermost first.
  std::vector<int64_t> loops;
};

struct Access {
  Location location;
  /// The calls that lead here from the kernel, outermost first.
  std::vector<Location> calls;
  Space space = Space::Unknown;
  AccessKind kind = AccessKind::Load;
  Expr address;
  int bytes = 0;
  /// Bytes that one instruction moves: a float3 takes three instructions of 4.
  int width = 0;
  Context context;
};

struct Loop {
  int64_t id = 0;
  /// True for the threads that finish the iteration which the loop's Counter names.
  Expr continues;
};

/// Something other than an access that a thread does.
struct Event {
  enum class Kind : uint8_t {
    /// `value` is tested, stored or handed on, so the result may depend on it.
    Observe,
    /// The threads of a block or warp work together through the function `name`.
    Cooperate,
    /// A shuffle `name` among all lanes, by the distance or lane `value`, in groups of `detail`.
    Shuffle,
    /// Code whose meaning is not known. `name` says what it is.
    Opaque,
    /// The library function `name` may write somewhere.
    Effect,
    /// The innermost loop carries a value from round to round that is no plain index.
    Carry,
    /// `value` is the last index into the shared array at `detail`.
    Column,
    /// `value` indexes the thread's own array `name`, of `detail` bytes.
    LocalIndex,
    /// `value` is a product computed in 32 bits, or a wider value cut to 32.
    Narrow,
  };
  Kind kind = Kind::Observe;
  Location location = {};
  Expr value = {}, detail = {};
  std::string name = {};
  /// Left empty for Observe.
  Context context = {};
  /// For Narrow, where they can be edited: its first factor, and the type of the variable it sets.
  Excerpt factor = {}, holder = {};
};

/// The arithmetic of a stretch of straight code, in instructions.
struct Work {
  Context context;
  double floats = 0, doubles = 0;
  /// Integer sums, products and tests, many of which the compiler folds away, and all the rest.
  double indices = 0, others = 0;
};

struct SharedArray {
  Expr root;
  std::string name;
  Location location;
  /// 0 when the launch sizes it, or an error hides its type.
  int64_t bytes = 0;
  bool isDynamic = false;
  int64_t elementBytes = 0;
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
  /// What had to be assumed to instantiate it, such as "T = float".
  std::string assumption;
  /// Whether that includes a template argument which may be a size.
  bool assumesSize = false;
  /// Whether a compiler error or a limit of the analysis hides a part of it.
  bool isIncomplete = false;
  /// From `__launch_bounds__`; 0 without.
  int64_t maxThreads = 0;
  std::vector<Parameter> parameters;
  std::vector<SharedArray> sharedArrays;
  /// The `x` or `y` of every built-in index, if exchanging these exchanges the two axes.
  std::vector<Excerpt> axisLetters;
  std::vector<Access> accesses;
  std::vector<Loop> loops;
  std::vector<Event> events;
  std::vector<Work> work;
  KernelDigest digest;
};

/// Calls `visit` on each expression of the fact, so that it can be rewritten in place.
using ExprVisitor = std::function<void(Expr &)>;
void forEachExpr(Kernel &kernel, const ExprVisitor &visit);

} // namespace cudalaunch
