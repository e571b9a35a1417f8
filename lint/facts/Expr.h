// Symbolic integers and pointers: what the walker knows about a value, without an AST.
//
// The contract:
// - An Expr is immutable and cheap to copy. Only one thread of a process may use any at a time.
// - Equal structure means equal value, so two reads of one unknown compare equal.
// - A pointer is `Add(root, bytes)` or a bare root. Its root names the array.
// - An expression that grows past kMaxDepth becomes Data: unknown, and never wrong.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lint/support/Hash.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/TrailingObjects.h>

namespace cudalaunch {

enum class Type : uint8_t { Bool, I8, U8, I16, U16, I32, U32, I64, U64, Float, Pointer };

int bitsOf(Type type);
bool isSigned(Type type);

enum class Op : uint8_t {
  // Leaves. What `value()` holds is given for each.
  Const,     // The value; a Float holds the bits of a double.
  ThreadIdx, // The axis, as for the next three.
  BlockIdx,
  BlockDim,
  GridDim,
  Param,    // A Slot among the kernel's parameters.
  Input,    // A Slot among the parameters of the host function where the walk began.
  Unknown,  // An id. Not known, but the same for all threads.
  Data,     // An id. Not known, and may differ from thread to thread.
  Counter,  // A loop's id. Counts that loop's iterations from 0.
  Origin,   // An id. The read of uninitialised memory that a value comes from; 0 if none.
  Object,   // An id. The address of a variable or temporary.
  Function, // An id. The address of the function whose key is `name()`.
  // One operand.
  Cast,
  Not,
  Ceil,
  Floor,
  Sqrt,
  // Two operands.
  Load, // What device memory holds at an address, and which version of that memory.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  Pow,
  And,
  Or,
  Xor,
  Min,
  Max,
  Lt,
  Le,
  Eq,
  // Condition, then, else.
  Select,
};

/// Which kinds of leaf an expression holds. Kept in each node, so asking is free.
using Uses = uint32_t;
constexpr Uses usesThread(int axis) { return 1U << axis; }
constexpr Uses usesBlock(int axis) { return 8U << axis; }
constexpr Uses kUsesThread = 7, kUsesBlock = 7 << 3, kUsesBlockDim = 1 << 6, kUsesGridDim = 1 << 7,
               kUsesParam = 1 << 8, kUsesInput = 1 << 9, kUsesUnknown = 1 << 10,
               kUsesData = 1 << 11, kUsesCounter = 1 << 12, kUsesLoad = 1 << 13,
               kUsesSelect = 1 << 14, kUsesFunction = 1 << 15;

/// What tells a thread where it is in the launch, and what the code leaves open.
constexpr Uses kUsesGeometry = kUsesThread | kUsesBlock | kUsesBlockDim | kUsesGridDim,
               kUsesSize = kUsesParam | kUsesInput | kUsesUnknown;

/// A scalar among a function's parameters: which parameter, and how many bytes into it.
constexpr int64_t slot(int64_t parameter, int64_t offset) { return parameter << 32 | offset; }
constexpr int64_t parameterOf(int64_t slot) { return slot >> 32; }

class Expr {
public:
  static constexpr int kMaxDepth = 400;

  /// An unknown that nothing else equals in meaning; a placeholder to be overwritten.
  Expr();
  static Expr constant(int64_t value, Type type = Type::I64);
  static Expr real(double value);
  static Expr boolean(bool value) { return constant(value ? 1 : 0, Type::Bool); }
  static Expr leaf(Op op, Type type, int64_t value, std::string_view name = {});
  /// Builds a node, folding constants and identities.
  static Expr make(Op op, Type type, llvm::ArrayRef<Expr> operands);

  Op op() const;
  Type type() const;
  int64_t value() const;
  /// The name in the source, for messages. Only a Function's name is part of its identity.
  const std::string &name() const;
  std::span<const Expr> operands() const;
  const Expr &operator[](size_t index) const { return operands()[index]; }
  uint64_t hash() const;
  /// Differs with the names too.
  uint64_t hashWithNames() const;
  bool uses(Uses mask) const;
  /// A narrow mask that every expression uses which holds this one.
  Uses mark() const;
  int depth() const;

  /// The value, if this is an integer constant.
  std::optional<int64_t> known() const;
  bool is(int64_t constant) const { return known() == constant; }
  /// Whether it stands for an expression that grew past kMaxDepth.
  bool isTooDeep() const;
  bool isLeaf() const { return operands().empty(); }

  bool operator==(const Expr &other) const { return hash() == other.hash(); }
  auto operator<=>(const Expr &other) const { return hash() <=> other.hash(); }

private:
  struct Node;
  explicit Expr(const Node *node) : node_(node) {}
  llvm::IntrusiveRefCntPtr<const Node> node_;
};

/// Most of a run's allocations are these, so each is a single small one.
struct Expr::Node final : llvm::TrailingObjects<Node, Expr> {
  static const Node *create(Op op, Type type, int64_t value, std::string_view name,
                            llvm::ArrayRef<Expr> operands);
  void Retain() const { ++references; }
  void Release() const {
    if (--references == 0)
      destroy();
  }
  void destroy() const;

  mutable uint32_t references = 0;
  Uses uses = 0;
  Op op = Op::Const;
  Type type = Type::I64;
  uint8_t operandCount = 0;
  int16_t depth = 1;
  int64_t value = 0;
  uint64_t hash = 0, names = 0;
  /// Kept once, for as long as the process runs.
  const std::string *name = nullptr;
};

inline Op Expr::op() const { return node_->op; }
inline Type Expr::type() const { return node_->type; }
inline int64_t Expr::value() const { return node_->value; }
inline std::span<const Expr> Expr::operands() const {
  return {node_->getTrailingObjects(), node_->operandCount};
}
inline uint64_t Expr::hash() const { return node_->hash; }
inline uint64_t Expr::hashWithNames() const { return (node_->hash ^ node_->names) & INT64_MAX; }
inline bool Expr::uses(Uses mask) const { return (node_->uses & mask) != 0; }
inline int Expr::depth() const { return node_->depth; }
inline std::optional<int64_t> Expr::known() const {
  return op() == Op::Const && type() != Type::Float ? std::optional(value()) : std::nullopt;
}

/// Arithmetic in the type of the left operand.
Expr binary(Op op, const Expr &left, const Expr &right);
inline Expr operator+(const Expr &a, const Expr &b) { return binary(Op::Add, a, b); }
inline Expr operator-(const Expr &a, const Expr &b) { return binary(Op::Sub, a, b); }
inline Expr operator*(const Expr &a, const Expr &b) { return binary(Op::Mul, a, b); }
Expr cast(const Expr &value, Type type);
Expr negation(const Expr &condition);
Expr allOf(std::span<const Expr> conditions);
Expr select(const Expr &condition, const Expr &then, const Expr &otherwise);

Expr advance(const Expr &pointer, const Expr &bytes);
inline Expr advance(const Expr &pointer, int64_t bytes) {
  return advance(pointer, Expr::constant(bytes));
}
inline Expr rootOf(const Expr &pointer) {
  return pointer.op() == Op::Add && pointer.type() == Type::Pointer ? pointer[0] : pointer;
}
Expr offsetOf(const Expr &pointer);
Expr withoutCasts(const Expr &value);

/// The terms of a chain of `&&`.
std::vector<Expr> conjunctsOf(const Expr &condition);

/// Calls `visit` once for each distinct node that uses `mask`, operands first.
void forEachNode(const Expr &root, Uses mask, llvm::function_ref<void(const Expr &)> visit);
/// Whether `test` holds for one of those nodes.
bool anyNode(const Expr &root, Uses mask, llvm::function_ref<bool(const Expr &)> test);
bool contains(const Expr &root, const Expr &part);
constexpr Uses kUsesAnything = ~Uses{0};

/// Source-like text, for messages.
std::string toString(const Expr &value);

using Dim3 = std::array<Expr, 3>;
/// Those extents of a grid or block that the code shows.
using Extents = std::array<std::optional<int64_t>, 3>;
inline Extents extentsOf(const Dim3 &dim) {
  return {dim[0].known(), dim[1].known(), dim[2].known()};
}

} // namespace cudalaunch
