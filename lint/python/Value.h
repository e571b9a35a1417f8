// What is known of a Python value. A number that is not constant is a C++ expression, in which
// `@7@` stands for the unknown with that index. Whatever cannot be expressed is a new unknown.
#pragma once

#include "lint/python/Syntax.h"
#include "lint/python/Text.h"

#include <cstdint>
#include <map>
#include <memory>

namespace cudalaunch::python {

struct Scope;

struct Value {
  enum class Kind : uint8_t {
    /// `code` is one unknown, which may serve as an integer. `items` are what it came from.
    Unknown,
    None,
    /// `number`, or else `code`.
    Integer,
    /// `code` is the literal.
    Float,
    /// The true quotient of two `items`.
    Ratio,
    /// Minus its one item, kept apart because C++ rounds a negative quotient the other way.
    Negated,
    String,
    /// string.Template.
    Template,
    /// A tuple or a list.
    Sequence,
    /// `items` holds keys and values in turn.
    Dictionary,
    /// `items` is the shape.
    Array,
    /// A builtin or something imported, with its dotted name in `code`.
    Import,
    /// `node`, defined in `scope`. A bound method has its object in `items`.
    Function,
    /// A class or an instance of it, whose attributes are the variables of `scope`.
    Object,
    /// `number` indexes the program's modules.
    Module,
    /// `number` indexes the program's kernels.
    Kernel,
  };
  Kind kind = Kind::None;
  std::optional<int64_t> number = {};
  std::string code = {};
  std::vector<Value> items = {};
  std::shared_ptr<const Text> text = {};
  const Node *node = nullptr;
  Scope *scope = nullptr;
  /// An integer that prints as True or False.
  bool isBool = false;
  /// An unknown global that is None until a function sets it.
  bool startsAsNone = false;

  bool is(Kind other) const { return kind == other; }
  bool operator==(const Value &) const = default;
  std::optional<int64_t> constant() const { return is(Kind::Integer) ? number : std::nullopt; }
  /// As a C++ integer expression.
  std::optional<std::string> integer() const;
  /// A string without holes.
  std::optional<std::string> string() const;
  /// A dictionary's value.
  const Value *lookUp(const Value &key) const;
  /// Equal for equal values.
  std::string key() const;
  /// Counts nested items too.
  size_t weight() const;
};
using Kind = Value::Kind;

Value makeInteger(int64_t number);
Value makeBool(bool truth);
Value makeExpression(std::string code);
Value makeString(Text text);
Value makeSequence(std::vector<Value> items);

struct Arguments {
  std::vector<Value> positional;
  std::map<std::string, Value, std::less<>> named;
  /// False after a `*` or `**` of something unknown.
  bool isComplete = true;

  const Value *find(size_t position, std::string_view name) const;
};

bool isAmong(std::string_view name, std::initializer_list<std::string_view> all);

/// Each returns nothing where it cannot express the result.
std::optional<Value> calculate(std::string_view op, const Value &left, const Value &right);
std::optional<Value> compare(std::string_view op, const Value &left, const Value &right);
std::optional<Value> negate(const Value &value);
std::optional<Value> roundToInteger(const Value &value, bool up);
/// `condition ? yes : no`.
std::optional<Value> choose(const std::string &condition, const Value &yes, const Value &no);

} // namespace cudalaunch::python
