// The statements of a kernel as they are written: what a rewrite reads and edits without an AST.
#pragma once

#include "lint/facts/Expr.h"
#include "lint/facts/Location.h"

#include <set>

namespace cudalaunch {

/// Offsets into the kernel's file. Empty where a macro hides the text.
struct TextRange {
  int begin = 0, end = 0;

  bool isEmpty() const { return end <= begin; }
  bool holds(const TextRange &inner) const {
    return !inner.isEmpty() && begin <= inner.begin && inner.end <= end;
  }
  auto operator<=>(const TextRange &) const = default;
};

/// Stands for no statement, or no variable.
constexpr int kAbsent = -1;

/// A parameter or a local.
struct SourceVariable {
  std::string name;
  /// As code in the function would write it, without `const`.
  std::string typeText;
  /// Nothing unless it is an integer or a floating-point number of at least 32 bits.
  std::optional<Type> type = {};
  int declaration = kAbsent;
};

/// A statement, a declarator, or a part of the head of an `if` or a loop.
struct SourceNode {
  enum class Kind : uint8_t {
    Block,
    Declarations,
    Declarator,
    Expression,
    /// An expression that is one call of an atomic function: `op(target, value)`.
    Atomic,
    If,
    For,
    OtherLoop,
    Return,
    /// A `break` or `continue`.
    Jump,
    Other,
  };
  /// What it is to its parent. A Callee is the body of a helper that nothing else calls.
  enum class Role : uint8_t { Plain, Init, Test, Step, Body, Else, Callee };

  Kind kind = Kind::Other;
  Role role = Role::Plain;
  /// Its descendants follow it, up to `end`.
  int parent = kAbsent, end = 0;
  /// With its semicolon. It takes in the whole use of a macro, unless it `isEditable`.
  TextRange range = {};
  bool isEditable = false;
  /// For a Body or an Else: where the `)` or `else` before it ends. 0 in a macro.
  int opening = 0;
  /// The variables that it reads and may change, apart from its children.
  std::set<int> reads = {}, writes = {};
  /// `target op value`, for an assignment, a declarator or a comparison of integers. `i++` is `+=`
  /// with no value.
  TextRange target = {}, value = {};
  std::string op = {};
  /// The variable that is the target.
  int subject = kAbsent;
  /// Set if all that it does with its target is to fold a value in, as `sum += x` does.
  std::optional<Op> fold = {};
  bool assignsZero = false;
  /// The target's type, or what an atomic returns, as in SourceVariable.
  std::string typeText = {};
  std::optional<Type> type = {};
};

/// A use of `threadIdx.x` or its kin. The range is empty if a macro or a helper hides it.
struct IndexMention {
  Expr index;
  int node = kAbsent;
  TextRange range = {};
};

struct Outline {
  /// The kernel and its Callees, in whole lines.
  std::vector<Excerpt> functions;
  /// Where the kernel's name starts.
  int name = 0;
  /// The first is the kernel's body.
  std::vector<SourceNode> nodes;
  std::vector<SourceVariable> variables;
  std::vector<IndexMention> mentions;
  /// What each integer expression comes to.
  std::vector<std::pair<TextRange, Expr>> values;
};

} // namespace cudalaunch
