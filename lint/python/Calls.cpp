// Calls of the file's own functions, and of Python's and NumPy's.
#include "lint/python/Formatting.h"
#include "lint/python/Interpreter.h"

#include <algorithm>
#include <utility>

namespace cudalaunch::python {
namespace {

constexpr size_t kMaxCallDepth = 8;

std::optional<Value> extreme(std::string_view op, const std::vector<Value> &values) {
  std::optional<Value> best = values.empty() ? std::nullopt : std::optional(values[0]);
  for (size_t at = 1; at < values.size() && best; ++at) {
    const Value &next = values[at];
    if (!best->integer() || !next.integer())
      return std::nullopt;
    const Value wins = *compare(op, *best, next);
    if (!wins.constant())
      best = makeExpression("(" + wins.code + " ? " + *best->integer() + " : " + *next.integer() +
                            ")");
    else if (!*wins.number)
      best = next;
  }
  return best;
}

std::optional<Value> zip(const std::vector<Value> &lists) {
  size_t size = SIZE_MAX;
  for (const Value &list : lists) {
    if (!list.is(Kind::Sequence))
      return std::nullopt;
    size = std::min(size, list.items.size());
  }
  Value rows = makeSequence(std::vector(size, makeSequence({})));
  for (size_t at = 0; at < size; ++at)
    for (const Value &list : lists)
      rows.items[at].items.push_back(list.items[at]);
  return rows;
}

std::optional<Value> callStringMethod(const Text &text, std::string_view name,
                                      const Arguments &arguments) {
  const std::vector<Value> &given = arguments.positional;
  if (name == "format")
    return makeString(formatBraces(text, arguments));
  if (isAmong(name, {"substitute", "safe_substitute"}))
    return makeString(formatDollars(text, arguments));
  if (isAmong(name, {"strip", "lstrip", "rstrip"}) && given.empty())
    return makeString(strip(text, name != "rstrip", name != "lstrip"));
  if (name == "replace" && given.size() == 2)
    return makeString(replace(text, toText(given[0]).bytes, toText(given[1])));
  if (name != "join" || given.size() != 1 || !given[0].is(Kind::Sequence))
    return std::nullopt;
  Text joined;
  for (const Value &item : given[0].items) {
    if (&item != given[0].items.data())
      joined.add(text);
    joined.add(toText(item));
  }
  return makeString(std::move(joined));
}

std::optional<Value> makeArray(std::string_view name, const Arguments &arguments) {
  const Value *shape = nullptr;
  if (isAmong(name, {"zeros", "ones", "empty", "full"}))
    shape = arguments.find(0, "shape");
  else if (name == "arange" && arguments.positional.size() == 1)
    shape = arguments.positional.data();
  else if (isAmong(name, {"rand", "randn"}))
    return Value{.kind = Kind::Array, .items = arguments.positional};
  // An unknown shape may be a number or a tuple.
  if (!shape || (!shape->is(Kind::Sequence) && !shape->is(Kind::Integer)))
    return std::nullopt;
  return Value{.kind = Kind::Array,
               .items = shape->is(Kind::Sequence) ? shape->items : std::vector{*shape}};
}

} // namespace

Value Interpreter::evaluateCall(const Node &node) {
  const Node &callee = node["function"];
  const bool isMethod = callee.is("attribute");
  const Value object = evaluate(isMethod ? callee["object"] : callee);
  const Arguments arguments = evaluateArguments(node["arguments"]);
  const std::string_view method = callee["attribute"].text;
  std::optional<Value> result = callCuda(node, object, method, arguments);
  if (!result && isMethod)
    result = callMethod(callee, object, arguments);
  if (result)
    return *result;
  const Value function = isMethod ? attributeOf(object, method) : object;
  if (function.is(Kind::Kernel))
    result = callCuda(node, function, "", arguments);
  else if (function.is(Kind::Function))
    result = callFunction(function, arguments);
  else if (function.is(Kind::Object))
    result = function;
  else if (function.is(Kind::Import))
    result = callCompiler(node, function.code, arguments);
  if (!result && function.is(Kind::Import) && arguments.isComplete)
    result = callLibrary(function.code, arguments);
  if (result)
    return *result;
  std::string key = function.key() + makeSequence(arguments.positional).key();
  for (const auto &[name, value] : arguments.named)
    key += name + value.key();
  Value opaque = unknownFor(key, "");
  if (function.code != "isinstance")
    opaque.items = arguments.positional;
  for (Value &from : opaque.items)
    if (from.is(Kind::Unknown))
      from.items.clear();
  return opaque;
}

Arguments Interpreter::evaluateArguments(const Node &list) {
  if (list.is("generator_expression"))
    return {{evaluate(list)}, {}};
  Arguments arguments;
  for (const Node &child : list.children) {
    if (child.is("keyword_argument")) {
      arguments.named[std::string(child["name"].text)] = evaluate(child["value"]);
    } else if (!child.kind.ends_with("_splat")) {
      Value value = evaluate(child);
      if (arguments.isComplete)
        arguments.positional.push_back(std::move(value));
    } else if (const Value all = evaluate(child.first()); all.is(Kind::Dictionary)) {
      for (size_t at = 0; at < all.items.size(); at += 2)
        arguments.named[all.items[at].string().value_or("")] = all.items[at + 1];
    } else if (all.is(Kind::Sequence) && arguments.isComplete) {
      arguments.positional.insert(arguments.positional.end(), all.items.begin(), all.items.end());
    } else {
      arguments.isComplete = false;
    }
  }
  return arguments;
}

std::optional<Value> Interpreter::callFunction(const Value &function, Arguments arguments) {
  const Node &node = *function.node;
  if (!isAlive_ || stack_.size() == kMaxCallDepth ||
      std::ranges::find(stack_, &node) != stack_.end())
    return std::nullopt;
  walked_.insert(&node);
  stack_.push_back(&node);
  Scope *caller = std::exchange(scope_, &openScope(node, function.scope));
  std::vector<Path> outerReturns = std::exchange(returns_, {});
  arguments.positional.insert(arguments.positional.begin(), function.items.begin(),
                              function.items.end());
  bindParameters(function, arguments);
  Value last;
  if (node.is("lambda"))
    last = evaluate(node["body"]);
  else
    execute(node["body"]);
  Path end{{{"", last}}, conditions_, isAlive_};
  for (; !returns_.empty(); returns_.pop_back())
    end = merge(std::move(returns_.back()), end);
  conditions_ = std::move(end.conditions);
  // A generator or a function that only raises must not hide what follows its call.
  isAlive_ = true;
  returns_ = std::move(outerReturns);
  std::exchange(scope_, caller)->isCurrent = false;
  stack_.pop_back();
  const bool yields = node.text.find("yield") != std::string_view::npos;
  return end.isAlive && !yields ? std::optional(end.variables[""]) : std::nullopt;
}

void Interpreter::bindParameters(const Value &function, const Arguments &arguments) {
  size_t position = 0;
  for (const Node &parameter : (*function.node)["parameters"].children) {
    const Node *name = &parameter;
    while (!name->children.empty())
      name = &name->first();
    if (parameter.text.starts_with('*')) {
      const auto rest = static_cast<ptrdiff_t>(std::min(position, arguments.positional.size()));
      position = arguments.positional.size();
      if (name->is("identifier"))
        assign(*name,
               arguments.isComplete && !parameter.text.starts_with("**")
                   ? makeSequence({arguments.positional.begin() + rest, arguments.positional.end()})
                   : unknown());
    } else if (name->is("identifier")) {
      ++scope_->bindings[name->text];
      if (const Value *given = arguments.find(position++, name->text)) {
        assign(*name, *given);
        continue;
      }
      // A default was computed at the definition, when a name may have had another value.
      Scope *own = std::exchange(scope_, function.scope);
      const bool wasCurrent = std::exchange(scope_->isCurrent, false);
      const Value value = arguments.isComplete ? evaluate(parameter["value"]) : unknown();
      std::exchange(scope_, own)->isCurrent = wasCurrent;
      assign(*name, value);
    }
  }
}

std::optional<Value> Interpreter::callMethod(const Node &callee, const Value &object,
                                             const Arguments &arguments) {
  const std::string_view name = callee["attribute"].text;
  if (object.text)
    return callStringMethod(*object.text, name, arguments);
  if (object.is(Kind::Array) && isAmong(name, {"astype", "copy"}))
    return object;
  if (object.is(Kind::Unknown) && name == "numel")
    return partOf(object, "numel_");
  if ((!object.is(Kind::Sequence) && !object.is(Kind::Dictionary)) ||
      isAmong(name, {"get", "items", "keys", "values", "index", "count", "copy"}))
    return std::nullopt;
  const Node &target = callee["object"];
  const bool isOwn = scope_->variables.contains(target.text);
  forget(target);
  if (isOwn && isAmong(name, {"append", "extend"}) && arguments.positional.size() == 1)
    assign(target, orUnknown(calculate("+", object,
                                       name == "append" ? makeSequence(arguments.positional)
                                                        : arguments.positional[0])));
  return unknown();
}

std::optional<Value> Interpreter::callLibrary(std::string_view path, const Arguments &arguments) {
  const std::string_view package = path.substr(0, path.find('.'));
  const std::string_view name = path.substr(path.rfind('.') + 1);
  const bool isArrays = isAmong(package, {"numpy", "cupy", "pycuda"});
  const bool isMath = isArrays || package == "math";
  const std::vector<Value> &given = arguments.positional;
  if (isAmong(path, {"exit", "sys.exit"}))
    isAlive_ = false;
  if (path == "dict" && given.empty()) {
    Value dictionary{.kind = Kind::Dictionary};
    for (const auto &[key, value] : arguments.named)
      dictionary.items.insert(dictionary.items.end(), {makeString(Text(key)), value});
    return dictionary;
  }
  if (std::optional<Value> array = isArrays ? makeArray(name, arguments) : std::nullopt)
    return array;
  if (given.empty())
    return isArrays && name.starts_with("float")
               ? std::optional(Value{.kind = Kind::Import, .code = std::string(path)})
               : std::nullopt;
  const Value &first = given[0];
  if (isAmong(path, {"min", "max"}) && arguments.named.empty())
    return given.size() == 1 && !first.is(Kind::Sequence)
               ? std::nullopt
               : extreme(path == "min" ? "<" : ">", given.size() == 1 ? first.items : given);
  if (path == "zip")
    return zip(given);
  if (path == "divmod" && given.size() == 2)
    return makeSequence(
        {orUnknown(calculate("//", first, given[1])), orUnknown(calculate("%", first, given[1]))});
  if (path == "triton.cdiv" && given.size() == 2)
    return roundToInteger(orUnknown(calculate("/", first, given[1])), true);
  if (given.size() != 1)
    return std::nullopt;
  if (path == "int" || (isMath && isAmong(name, {"ceil", "floor", "trunc"})) ||
      (isArrays && isAmong(name, {"int32", "uint32", "int64", "uint64", "intc", "uintc", "intp",
                                  "uintp", "int_", "uint", "longlong", "ulonglong"})))
    return roundToInteger(first, name == "ceil");
  if (path == "float")
    return calculate("/", first, makeInteger(1));
  if (path == "str")
    return makeString(toText(first));
  if (path == "len" && first.is(Kind::Sequence))
    return makeInteger(std::ssize(first.items));
  if (path == "len" && first.is(Kind::Array) && !first.items.empty())
    return first.items[0];
  if (path == "len" && first.is(Kind::Unknown))
    return partOf(partOf(first, "shape"), "0");
  if ((isAmong(path, {"tuple", "list"}) && first.is(Kind::Sequence)) ||
      (isArrays && name == "dtype" && first.is(Kind::Import)) ||
      (isArrays && first.is(Kind::Array) && !arguments.named.contains("shape") &&
       (name.ends_with("_like") || isAmong(name, {"asarray", "to_gpu", "ascontiguousarray"}))))
    return first;
  if (isMath && name == "prod" && first.is(Kind::Sequence) && !first.items.empty()) {
    Value product = first.items[0];
    for (size_t at = 1; at < first.items.size(); ++at)
      product = orUnknown(calculate("*", product, first.items[at]));
    return product;
  }
  if (isAmong(path, {"textwrap.dedent", "inspect.cleandoc"}) && first.is(Kind::String))
    return makeString(dedent(*first.text));
  if (path == "string.Template" && first.is(Kind::String))
    return Value{.kind = Kind::Template, .text = first.text};
  return std::nullopt;
}

} // namespace cudalaunch::python
