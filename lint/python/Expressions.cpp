#include "lint/python/Formatting.h"
#include "lint/python/Interpreter.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <utility>

namespace cudalaunch::python {
namespace {

constexpr int kMaxSteps = 300'000;

std::optional<Value> readNumber(const Node &node) {
  std::string digits(node.text);
  std::erase(digits, '_');
  if (node.is("float"))
    return Value{.kind = Kind::Float, .code = digits};
  const char letter = digits.size() > 2 ? static_cast<char>(digits[1] | ' ') : '0';
  const int base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
  char *end = nullptr;
  errno = 0;
  const int64_t number = std::strtoll(digits.c_str() + (base == 10 ? 0 : 2), &end, base);
  return errno || *end ? std::nullopt : std::optional(makeInteger(number));
}

Value fromTruth(const std::string &truth) {
  return truth == "0" || truth == "1" ? makeBool(truth == "1") : makeExpression(truth);
}

std::string opposite(const std::string &truth) {
  return truth == "0" ? "1" : truth == "1" ? "0" : "!" + truth;
}

} // namespace

Value Interpreter::evaluate(const Node &node) {
  if (++steps_ == kMaxSteps)
    program_.skipped.emplace(node.offset, "the file takes too many steps to follow beyond here");
  if (steps_ >= kMaxSteps ||
      (node.hasError && !node.is("expression_statement") && !node.is("assignment")))
    return unknown();
  return orUnknown(evaluateKind(node));
}

std::optional<Value> Interpreter::evaluateKind(const Node &node) {
  if (node.is("identifier"))
    return read(node.text);
  if (node.is("integer") || node.is("float"))
    return readNumber(node);
  if (node.is("true") || node.is("false"))
    return makeBool(node.is("true"));
  if (node.is("none"))
    return Value{};
  if (node.is("string") || node.is("concatenated_string"))
    return evaluateString(node);
  if (node.is("parenthesized_expression"))
    return evaluate(node.first());
  if (node.is("tuple") || node.is("list") || node.is("expression_list"))
    return evaluateItems(node);
  if (node.is("dictionary"))
    return evaluateDictionary(node);
  if (node.is("generator_expression") || node.kind.ends_with("_comprehension"))
    return evaluateComprehension(node);
  if (node.is("call"))
    return evaluateCall(node);
  if (node.is("attribute"))
    return attributeOf(evaluate(node["object"]), node["attribute"].text);
  if (node.is("subscript"))
    return evaluateSubscript(node);
  if (node.is("comparison_operator"))
    return evaluateComparison(node);
  if (node.is("boolean_operator") || node.is("conditional_expression"))
    return evaluateLogic(node);
  if (node.is("not_operator"))
    return fromTruth(opposite(truthOf(evaluate(node["argument"]))));
  if (node.is("lambda")) {
    functions_.push_back({.kind = Kind::Function, .node = &node, .scope = scope_});
    return functions_.back();
  }
  if (node.is("unary_operator")) {
    const Value value = evaluate(node["argument"]);
    const std::string_view op = node["operator"].text;
    return op == "+" ? value : op == "-" ? negate(value) : calculate("^", value, makeInteger(-1));
  }
  if (node.is("binary_operator") || node.is("augmented_assignment")) {
    const Value left = evaluate(node["left"]);
    std::string_view op = node["operator"].text;
    op.remove_suffix(op.ends_with('='));
    const Value result = orUnknown(operate(op, left, evaluate(node["right"])));
    if (node.is("augmented_assignment"))
      assign(node["left"], result);
    return result;
  }
  if ((node.is("assignment") && node.find("right")) || node.is("named_expression")) {
    const Value value = evaluate(node[node.is("assignment") ? "right" : "value"]);
    assign(node.first(), value);
    return value;
  }
  if (node.is("as_pattern_target"))
    forgetChangesIn(node);
  for (const Node &child : node.children)
    evaluate(child);
  return std::nullopt;
}

Value Interpreter::evaluateString(const Node &node) {
  Text text;
  if (node.is("concatenated_string")) {
    for (const Node &part : node.children)
      text.add(toText(evaluate(part)));
    return makeString(std::move(text));
  }
  const std::string_view prefix = node.first().text;
  const bool isRaw = prefix.find_first_of("rR") != std::string_view::npos;
  const bool isFormatted = prefix.find_first_of("fF") != std::string_view::npos;
  int done = node.offset + static_cast<int>(prefix.size());
  const auto addUpTo = [&](int end) {
    text.add(decodeLiteral(node.text.substr(done - node.offset, std::max(end - done, 0)), done,
                           isRaw, isFormatted));
  };
  for (const Node &part : node.children)
    if (part.is("interpolation")) {
      addUpTo(part.offset);
      const std::string_view format = part["format_specifier"].text;
      const Value value = evaluate(part["expression"]);
      text.add(value.is(Kind::String) && part["type_conversion"].text == "!r"
                   ? Text::hole()
                   : toText(value, format.substr(!format.empty())));
      done = part.offset + static_cast<int>(part.text.size());
    }
  // The grammar counts a raw string's last backslashes as part of its end.
  const size_t quotes = prefix.size() - std::min(prefix.find_first_of("'\""), prefix.size());
  addUpTo(node.offset + static_cast<int>(node.text.size() - quotes));
  return makeString(std::move(text));
}

std::optional<Value> Interpreter::evaluateItems(const Node &node) {
  Arguments items = evaluateArguments(node);
  return items.isComplete ? std::optional(makeSequence(std::move(items.positional))) : std::nullopt;
}

std::optional<Value> Interpreter::evaluateDictionary(const Node &node) {
  Value dictionary{.kind = Kind::Dictionary};
  bool isKnown = true;
  for (const Node &pair : node.children) {
    const Value key = evaluate(pair["key"]);
    isKnown &= key.string() || key.constant() || key.is(Kind::Import);
    dictionary.items.insert(dictionary.items.end(), {key, evaluate(pair["value"])});
  }
  return isKnown ? std::optional(dictionary) : std::nullopt;
}

std::optional<Value> Interpreter::evaluateComprehension(const Node &node) {
  const Path before = save();
  std::optional<Value> result;
  const Value over = node.children.size() == 2 ? evaluate(node.children[1]["right"]) : unknown();
  if (over.is(Kind::Sequence) &&
      (node.is("generator_expression") || node.is("list_comprehension"))) {
    result = makeSequence({});
    for (const Value &item : over.items) {
      assign(node.children[1]["left"], item);
      result->items.push_back(evaluate(node["body"]));
    }
  } else {
    for (const Node &clause : node.children)
      if (clause.is("for_in_clause"))
        assign(clause["left"], unknown());
      else if (clause.is("if_clause"))
        assume(truthOf(evaluate(clause.first())));
    evaluate(node["body"]);
  }
  restore(before);
  return result;
}

Value Interpreter::evaluateComparison(const Node &node) {
  std::string all = "1", op;
  std::optional<Value> left;
  for (const Node &child : node.children) {
    if (child.field == "operators") {
      op = child.kind;
      continue;
    }
    const Value right = evaluate(child);
    if (left) {
      const std::string truth = truthOf(orUnknown(compare(op, *left, right)));
      if (truth == "0")
        return makeBool(false);
      if (truth != "1")
        all = all == "1" ? truth : "(" + all + " && " + truth + ")";
    }
    left = right;
  }
  return fromTruth(all);
}

std::optional<Value> Interpreter::evaluateLogic(const Node &node) {
  if (node.children.size() != 3)
    return std::nullopt;
  const bool isChoice = node.is("conditional_expression"), isAnd = node["operator"].text == "and";
  const Value test = evaluate(node.children[isChoice]);
  const std::string truth = truthOf(test);
  Value yes = test, no = test;
  branch(
      truth,
      [&] {
        if (isChoice || isAnd)
          yes = evaluate(node.children[isChoice ? 0 : 2]);
      },
      [&] {
        if (!isAnd)
          no = evaluate(node.children[2]);
      });
  if (truth == "0" || truth == "1")
    return truth == "1" ? yes : no;
  // `size or 1` is a number, where `a < b or c` is only ever tested.
  if (isChoice || (!isAnd && no.constant()))
    return choose(truth, yes, no);
  if (node["left"].is("identifier") && node["right"].is("identifier"))
    return yes.integer() && no.integer()
               ? std::optional(makeExpression("(" + truth + " ? " + *yes.integer() + " : " +
                                              *no.integer() + ")"))
               : std::nullopt;
  const Value &other = isAnd ? yes : no;
  if (!other.integer() || (!isAnd && test.is(Kind::Unknown)))
    return std::nullopt;
  return makeExpression("(" + truth + (isAnd ? " && " : " || ") + truthOf(other) + ")");
}

std::optional<Value> Interpreter::evaluateSubscript(const Node &node) {
  const Value whole = evaluate(node["value"]);
  if (node.children.size() != 2)
    return std::nullopt;
  const Node &index = node["subscript"];
  const Value key = evaluate(index);
  if (const Value *found = whole.lookUp(key))
    return *found;
  if (whole.is(Kind::Unknown) && node["value"]["attribute"].text == "shape" && index.is("slice") &&
      index.text.starts_with(':') && !index.text.starts_with("::"))
    return whole;
  if (!key.constant() || whole.is(Kind::Import))
    return unknownFor(whole.key() + "[" + key.key(), key.string().value_or(""));
  if (whole.is(Kind::Unknown))
    return partOf(whole, std::to_string(*key.number));
  const int64_t size = whole.is(Kind::Sequence) ? std::ssize(whole.items) : 0;
  const int64_t at = *key.number < 0 ? *key.number + size : *key.number;
  return at >= 0 && at < size ? std::optional(whole.items[at]) : std::nullopt;
}

std::optional<Value> Interpreter::operate(std::string_view op, const Value &left,
                                          const Value &right) {
  if (op == "%" && left.is(Kind::String))
    return makeString(formatPercent(*left.text, right));
  if (op == "+" && (left.is(Kind::String) || right.is(Kind::String))) {
    Text both = toText(left);
    both.add(toText(right));
    return makeString(std::move(both));
  }
  if (std::optional<Value> result = calculate(op, asOperand(left), asOperand(right)))
    return result;
  Value result = unknownFor(left.key() + std::string(op) + right.key(), "");
  for (const Value &from : {left, right})
    if (from.integer() && !from.constant())
      result.items.push_back(makeExpression(*from.integer()));
  return result;
}

Value Interpreter::attributeOf(const Value &object, std::string_view name) {
  if (object.is(Kind::Import)) {
    for (const auto &[suffix, bytes] : {std::pair("8", 1), {"16", 2}, {"32", 4}, {"64", 8}})
      if (name == "itemsize" && (object.code.ends_with(std::string("int") + suffix) ||
                                 object.code.ends_with(std::string("float") + suffix)))
        return makeInteger(bytes);
    return {.kind = Kind::Import, .code = object.code + "." + std::string(name)};
  }
  if (object.is(Kind::Unknown))
    return partOf(object, std::string(name));
  if (object.is(Kind::Array) && name == "shape")
    return makeSequence(object.items);
  if (object.is(Kind::Array) && name == "size")
    return orUnknown(callLibrary("math.prod", {{makeSequence(object.items)}, {}}));
  if (!object.is(Kind::Object) || !isSetOnce(*object.scope, name))
    return object.is(Kind::Object) ? unknownIn(object.scope, name)
                                   : unknownFor(object.key() + "." + std::string(name), name);
  Variables &attributes = object.scope->variables;
  // One walk of the constructor, with unknown arguments, stands for every instance.
  if (const auto constructor = attributes.find("__init__");
      !attributes.contains(name) && constructor != attributes.end() &&
      constructor->second.is(Kind::Function) && !walked_.contains(constructor->second.node)) {
    callFunction(Value(constructor->second), {.positional = {}, .named = {}, .isComplete = false});
    isAlive_ = true;
  }
  const auto found = attributes.find(name);
  return found == attributes.end() ? unknownIn(object.scope, name) : found->second;
}

std::string Interpreter::truthOf(const Value &value) {
  if (value.constant() || value.is(Kind::None))
    return value.number.value_or(0) ? "1" : "0";
  if (value.string())
    return value.string()->empty() ? "0" : "1";
  if (value.is(Kind::Sequence))
    return value.items.empty() ? "0" : "1";
  // A test that cannot be read may say anything about the integers in it. Tying them to another
  // unknown keeps the rules from choosing values for them.
  if (value.is(Kind::Unknown))
    for (const Value &from : value.items)
      if (from.integer() && !from.constant())
        return "(" + value.code + " == " + *from.integer() + ")";
  return value.integer() ? *value.integer() : unknown().code;
}

} // namespace cudalaunch::python
