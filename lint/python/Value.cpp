#include "lint/python/Value.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace cudalaunch::python {
namespace {

std::optional<Value> fold(std::string_view op, int64_t left, int64_t right) {
  const __int128 a = left, b = right;
  std::optional<__int128> result;
  if (op == "+" || op == "-")
    result = op == "+" ? a + b : a - b;
  else if (op == "*")
    result = a * b;
  else if ((op == "//" || op == "%") && b != 0) {
    const __int128 rest = (a % b + b) % b;
    result = op == "%" ? rest : (a - rest) / b;
  } else if ((op == "<<" || op == ">>") && b >= 0 && b < 63)
    result = op == "<<" ? a * (int64_t{1} << b) : a >> b;
  else if (isAmong(op, {"&", "|", "^"}))
    result = op == "&" ? a & b : op == "|" ? a | b : a ^ b;
  else if (op == "**" && b >= 0 && b < 63) {
    result = 1;
    for (int64_t i = 0; i < right && *result <= INT64_MAX && *result > INT64_MIN; ++i)
      *result *= a;
  }
  if (!result || *result > INT64_MAX || *result <= INT64_MIN)
    return std::nullopt;
  return makeInteger(static_cast<int64_t>(*result));
}

std::optional<Value> combine(std::string_view op, const Value &left, const Value &right) {
  const std::optional<std::string> a = left.integer(), b = right.integer();
  if (!a || !b)
    return std::nullopt;
  return makeExpression("(" + *a + " " + std::string(op) + " " + *b + ")");
}

bool isNegative(const Value &value) {
  return value.is(Kind::Negated) || value.constant().value_or(0) < 0;
}

/// A float such as 256.0 or 1e6, as the integer that it equals.
std::optional<Value> asWhole(const Value &value) {
  if (value.is(Kind::Ratio) && value.items[1].constant() == 1)
    return value.items[0];
  if (!value.is(Kind::Float))
    return value.integer() ? std::optional(value) : std::nullopt;
  const double real = std::strtod(value.code.c_str(), nullptr);
  if (real != std::floor(real) || std::abs(real) > 1e15)
    return std::nullopt;
  return makeInteger(static_cast<int64_t>(real));
}

std::optional<Value> divideUp(const Value &left, const Value &right) {
  if (left.constant() && right.constant()) {
    const std::optional<Value> down = fold("//", -*left.number, *right.number);
    return down ? negate(*down) : std::nullopt;
  }
  const std::optional<Value> less = calculate("-", right, makeInteger(1));
  const std::optional<Value> sum = less ? calculate("+", left, *less) : std::nullopt;
  return sum && !isNegative(left) && !isNegative(right) ? combine("/", *sum, right) : std::nullopt;
}

std::optional<Value> divideDown(const Value &left, const Value &right) {
  if (!isNegative(left) && !isNegative(right))
    return combine("/", left, right);
  if (isNegative(left) == isNegative(right) || !left.integer() || !right.integer())
    return std::nullopt;
  const std::optional<Value> up =
      isNegative(left) ? divideUp(*negate(left), right) : divideUp(left, *negate(right));
  return up ? negate(*up) : std::nullopt;
}

std::optional<bool> areEqual(const Value &left, const Value &right) {
  if (left.string() && right.string())
    return left.string() == right.string();
  if ((left.is(Kind::None) || right.is(Kind::None)) && !left.is(Kind::Unknown) &&
      !right.is(Kind::Unknown))
    return left.kind == right.kind;
  return std::nullopt;
}

} // namespace

bool isAmong(std::string_view name, std::initializer_list<std::string_view> all) {
  return std::ranges::find(all, name) != all.end();
}

std::optional<std::string> Value::integer() const {
  if (constant())
    return *number < 0 ? "(" + std::to_string(*number) + ")" : std::to_string(*number);
  if (is(Kind::Negated))
    return "(-" + *items[0].integer() + ")";
  return is(Kind::Integer) || is(Kind::Unknown) ? std::optional(code) : std::nullopt;
}

std::optional<std::string> Value::string() const {
  return is(Kind::String) && !text->hasHole() ? std::optional(text->bytes) : std::nullopt;
}

const Value *Value::lookUp(const Value &key) const {
  for (size_t at = is(Kind::Dictionary) ? items.size() : 0; at >= 2; at -= 2)
    if (key.string() ? items[at - 2].string() == key.string() : items[at - 2] == key)
      return &items[at - 1];
  return nullptr;
}

std::string Value::key() const {
  if (const std::optional<std::string> known = integer())
    return *known;
  std::string all = code + (text ? text->bytes.substr(0, 200) : "") +
                    (node ? std::to_string(node->offset) : "") + "(";
  for (const Value &item : items)
    all += item.key() + ",";
  return all + ")";
}

size_t Value::weight() const {
  size_t sum = 1 + code.size();
  for (const Value &item : items)
    sum += item.weight();
  return sum;
}

Value makeInteger(int64_t number) { return {.kind = Kind::Integer, .number = number}; }
Value makeBool(bool truth) { return {.kind = Kind::Integer, .number = truth, .isBool = true}; }
Value makeExpression(std::string code) { return {.kind = Kind::Integer, .code = std::move(code)}; }

Value makeString(Text text) {
  return {.kind = Kind::String, .text = std::make_shared<const Text>(std::move(text))};
}

Value makeSequence(std::vector<Value> items) {
  return {.kind = Kind::Sequence, .items = std::move(items)};
}

const Value *Arguments::find(size_t position, std::string_view name) const {
  if (position < positional.size())
    return &positional[position];
  const auto found = named.find(name);
  return found == named.end() ? nullptr : &found->second;
}

std::optional<Value> calculate(std::string_view op, const Value &left, const Value &right) {
  if (op == "+" && left.is(Kind::Sequence) && right.is(Kind::Sequence)) {
    Value both = left;
    both.items.insert(both.items.end(), right.items.begin(), right.items.end());
    return both;
  }
  if (op == "/") {
    const std::optional<Value> a = asWhole(left), b = asWhole(right);
    return a && b ? std::optional(Value{.kind = Kind::Ratio, .items = {*a, *b}}) : std::nullopt;
  }
  if (left.constant() && right.constant())
    return fold(op, *left.number, *right.number);
  if (op == "//")
    return divideDown(left, right);
  if (op == "%" && (isNegative(left) || isNegative(right)))
    return std::nullopt;
  return isAmong(op, {"+", "-", "*", "%", "<<", ">>", "&", "|", "^"}) ? combine(op, left, right)
                                                                      : std::nullopt;
}

std::optional<Value> compare(std::string_view op, const Value &left, const Value &right) {
  if (isAmong(op, {"==", "!=", "is", "is not"}))
    if (const std::optional<bool> equal = areEqual(left, right))
      return makeBool(*equal == (op == "==" || op == "is"));
  if ((op == "in" || op == "not in") && right.is(Kind::Sequence)) {
    std::optional<Value> any = makeBool(false);
    for (const Value &item : right.items) {
      const std::optional<Value> equal = compare("==", left, item);
      if (!equal)
        return std::nullopt;
      if (equal->constant() == 1)
        return makeBool(op == "in");
      if (!equal->constant())
        any = any->constant() ? equal : combine("||", *any, *equal);
    }
    return op == "in" ? any : compare("==", *any, makeInteger(0));
  }
  if (!isAmong(op, {"==", "!=", "<", "<=", ">", ">="}))
    return std::nullopt;
  if (!left.constant() || !right.constant())
    return combine(op, left, right);
  if (left.number == right.number)
    return makeBool(isAmong(op, {"==", "<=", ">="}));
  return makeBool(op == "!=" || op[0] == (left.number < right.number ? '<' : '>'));
}

std::optional<Value> negate(const Value &value) {
  if (value.constant())
    return makeInteger(-*value.number);
  if (value.is(Kind::Negated))
    return value.items[0];
  if (value.is(Kind::Float))
    return Value{.kind = Kind::Float,
                 .code = value.code.starts_with('-') ? value.code.substr(1) : "-" + value.code};
  return value.integer() ? std::optional(Value{.kind = Kind::Negated, .items = {value}})
                         : std::nullopt;
}

std::optional<Value> roundToInteger(const Value &value, bool up) {
  if (!value.is(Kind::Ratio) || asWhole(value))
    return asWhole(value);
  return up ? divideUp(value.items[0], value.items[1])
            : calculate("//", value.items[0], value.items[1]);
}

std::optional<Value> choose(const std::string &condition, const Value &yes, const Value &no) {
  if (yes == no)
    return yes;
  // A kernel that is compiled on first use, or an optional import: None cannot be called.
  const auto isCalled = [](const Value &value) {
    return value.is(Kind::Kernel) || value.is(Kind::Module) || value.is(Kind::Import);
  };
  const auto isUnset = [](const Value &value) {
    return value.is(Kind::None) || value.startsAsNone;
  };
  if ((isCalled(yes) && isUnset(no)) || (isCalled(no) && isUnset(yes)))
    return isCalled(yes) ? yes : no;
  if (yes.is(Kind::Sequence) && no.is(Kind::Sequence) && yes.items.size() == no.items.size()) {
    Value both = yes;
    for (size_t at = 0; at < both.items.size(); ++at) {
      const std::optional<Value> item = choose(condition, yes.items[at], no.items[at]);
      if (!item)
        return std::nullopt;
      both.items[at] = *item;
    }
    return both;
  }
  if (!yes.integer() || !no.integer() || (yes.is(Kind::Unknown) && no.is(Kind::Unknown)))
    return std::nullopt;
  return makeExpression("(" + condition + " ? " + *yes.integer() + " : " + *no.integer() + ")");
}

} // namespace cudalaunch::python
