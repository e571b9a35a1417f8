// Names, and the paths along which they have their values.
#include "lint/python/Interpreter.h"

#include <algorithm>
#include <span>

namespace cudalaunch::python {
namespace {

constexpr size_t kMaxWeight = 4000;

std::string allOf(std::span<const std::string> conditions) {
  std::string all;
  for (const std::string &condition : conditions)
    all += (all.empty() ? "" : " && ") + condition;
  return conditions.empty() ? "1" : conditions.size() == 1 ? all : "(" + all + ")";
}

bool isContainer(const Value &value) {
  return value.is(Kind::Sequence) || value.is(Kind::Dictionary);
}

} // namespace

void Interpreter::survey(const Node &root) {
  visit(root, [&](const Node &node) {
    if (node.is("global_statement") || node.is("nonlocal_statement"))
      for (const Node &name : node.children)
        shared_.insert(name.text);
    if (node.is("ERROR"))
      program_.skipped.emplace(node.offset, "this is not valid Python");
    for (const Node &base : node["superclasses"].children)
      baseClasses_.insert(base.text);
    const bool isClass = node.is("class_definition");
    if (&node != &root && !isClass && !node.is("function_definition"))
      return true;
    for (const Node *target : targetsIn(&node == &root ? root : node["body"])) {
      if (target->is("subscript"))
        target = &(*target)["value"];
      if (target->is("attribute"))
        attributeStores_.emplace((*target)["attribute"].text,
                                 (*target)["object"].text == "self" ? target->offset : kNowhere);
      else if (isClass)
        attributeStores_.emplace(target->text, target->offset);
    }
    return true;
  });
}

Scope &Interpreter::openScope(const Node &node, Scope *parent) {
  Scope &scope = scopes_.emplace_back(Scope{&node, parent});
  for (const Node *target : targetsIn(parent ? node["body"] : node))
    ++scope.bindings[target->text];
  return scope;
}

Value Interpreter::unknown(std::string_view name) {
  const size_t index = program_.unknowns.size();
  program_.unknowns.emplace_back(name);
  return {.kind = Kind::Unknown,
          .number = static_cast<int64_t>(index),
          .code = "@" + std::to_string(index) + "@"};
}

Value Interpreter::orUnknown(const std::optional<Value> &value) {
  return value && value->weight() <= kMaxWeight ? *value : unknown();
}

Value Interpreter::unknownFor(const std::string &key, std::string_view name) {
  const auto [found, isNew] = parts_.try_emplace(key);
  if (isNew)
    found->second = unknown(name);
  return found->second;
}

Value Interpreter::unknownIn(const Scope *scope, std::string_view name) {
  return unknownFor(
      std::to_string(scope ? scope->node->offset : kNowhere) + ":" + std::string(name), name);
}

Value Interpreter::asOperand(const Value &value) {
  return value.is(Kind::Import)
             ? unknownFor(value.code, value.code.substr(value.code.rfind('.') + 1))
             : value;
}

Value Interpreter::partOf(const Value &whole, const std::string &part) {
  const std::string &name = program_.unknowns[*whole.number];
  return unknownFor(whole.code + part, name.empty() ? part : name + "_" + part);
}

Value Interpreter::read(std::string_view name) {
  for (Scope *scope = scope_; scope; scope = scope->parent) {
    if (scope != scope_ && scope->node->is("class_definition"))
      continue;
    const auto found = scope->variables.find(name);
    const auto bound = scope->bindings.find(name);
    const int bindings = bound == scope->bindings.end() ? 0 : bound->second;
    if (found == scope->variables.end()) {
      if (bindings)
        return unknownIn(scope, name);
      continue;
    }
    const Value &value = found->second;
    const bool mayChange = (shared_.contains(name) && (scope != scope_ || !scope->parent)) ||
                           (!scope->isCurrent && bindings > 1);
    return mayChange && !value.is(Kind::Import) ? unknownIn(scope, name) : value;
  }
  constexpr std::string_view kBuiltins[] = {"int",   "float",  "str",  "len",       "min",
                                            "max",   "tuple",  "list", "dict",      "zip",
                                            "range", "divmod", "exit", "isinstance"};
  if (std::ranges::find(kBuiltins, name) != std::end(kBuiltins))
    return {.kind = Kind::Import, .code = std::string(name)};
  // After `from module import *`.
  const auto star = scopes_.front().variables.find("*");
  if (star != scopes_.front().variables.end() &&
      (name.starts_with("Raw") || name == "SourceModule" || name == "load_inline"))
    return {.kind = Kind::Import, .code = star->second.code + "." + std::string(name)};
  return unknownIn(nullptr, name);
}

void Interpreter::assign(const Node &target, const Value &value) {
  if (target.is("identifier")) {
    if (value.is(Kind::Unknown) && program_.unknowns[*value.number].empty())
      program_.unknowns[*value.number] = target.text;
    scope_->variables[target.text] = value;
  } else if (target.is("attribute")) {
    assignAttribute(target, value);
  } else if (target.is("subscript")) {
    if (isContainer(evaluate(target["value"])))
      forget(target["value"]);
  } else {
    const bool hasStar = target.text.find('*') != std::string_view::npos;
    const bool isOne = target.children.size() == 1 && target.is("tuple_pattern") &&
                       target.text.find(',') == std::string_view::npos;
    for (size_t at = 0; at < target.children.size(); ++at)
      assign(target.children[at],
             isOne                     ? value
             : hasStar                 ? unknown()
             : value.is(Kind::Unknown) ? partOf(value, std::to_string(at))
             : value.is(Kind::Sequence) && value.items.size() == target.children.size()
                 ? value.items[at]
                 : unknown());
  }
}

void Interpreter::assignAttribute(const Node &target, const Value &value) {
  const Value object = evaluate(target["object"]);
  const std::string_view name = target["attribute"].text;
  if (name == "max_dynamic_shared_size_bytes")
    raiseSharedLimit(object, value);
  else if (object.is(Kind::Object)) {
    // Two calls may store two values.
    const auto [found, isNew] = object.scope->variables.try_emplace(name, value);
    if (!isNew && found->second != value)
      found->second = unknown(name);
  } else if (object.is(Kind::Unknown))
    parts_.erase(object.code + std::string(name));
  else if (object.is(Kind::Array))
    forget(target["object"]);
}

void Interpreter::forget(const Node &target) {
  if (target.is("subscript"))
    return forget(target["value"]);
  if (target.is("attribute"))
    return assignAttribute(target, unknown());
  const Value before = read(target.text);
  // Other names may refer to the same list.
  for (Scope *scope = scope_; scope; scope = scope->parent)
    for (auto &[name, value] : scope->variables)
      if (value == before && (name == target.text || isContainer(value)))
        value = unknown(name);
}

void Interpreter::forgetChangesIn(const Node &code) {
  for (const Node *target : targetsIn(code))
    if (target->is("identifier"))
      scope_->variables[target->text] = unknown(target->text);
    else if (target->is("subscript"))
      assign(*target, unknown());
  visit(code, [&](const Node &node) {
    const Node &object = node["function"]["object"];
    if (object.is("identifier") && read(object.text).is(Kind::Sequence))
      forget(object);
    return true;
  });
}

bool Interpreter::isSetOnce(const Scope &object, std::string_view attribute) const {
  const Node &type = *object.node;
  const auto [begin, end] = attributeStores_.equal_range(attribute);
  return std::count_if(begin, end, [&](const auto &store) {
           return store.second == kNowhere || baseClasses_.contains(type["name"].text) ||
                  (store.second >= type.offset &&
                   store.second < type.offset + static_cast<int>(type.text.size()));
         }) == 1;
}

Interpreter::Path Interpreter::save() const { return {scope_->variables, conditions_, isAlive_}; }

void Interpreter::restore(Path path) {
  scope_->variables = std::move(path.variables);
  conditions_ = std::move(path.conditions);
  isAlive_ = path.isAlive;
}

Interpreter::Path Interpreter::merge(Path first, const Path &second) {
  if (!first.isAlive || !second.isAlive)
    return first.isAlive ? first : second;
  const auto [left, right] = std::ranges::mismatch(first.conditions, second.conditions);
  const std::string here = allOf({left, first.conditions.end()});
  const std::string there = allOf({right, second.conditions.end()});
  first.conditions.erase(left, first.conditions.end());
  if (there != "!" + here && here != "1" && there != "1")
    first.conditions.push_back(
        *orUnknown(makeExpression("(" + here + " || " + there + ")")).integer());
  for (const auto &[name, value] : second.variables)
    if (const auto [found, isNew] = first.variables.try_emplace(name, value);
        !isNew && found->second != value)
      found->second = orUnknown(choose(here, found->second, value));
  return first;
}

void Interpreter::assume(const std::string &condition) {
  if (condition == "0")
    isAlive_ = false;
  else if (condition != "1")
    conditions_.push_back(condition);
}

void Interpreter::branch(const std::string &condition, const std::function<void()> &yes,
                         const std::function<void()> &no) {
  if (condition == "0" || condition == "1")
    return condition == "1" ? yes() : no();
  Path before = save();
  assume(condition);
  yes();
  Path taken = save();
  restore(std::move(before));
  assume("!" + condition);
  no();
  restore(merge(std::move(taken), save()));
}

} // namespace cudalaunch::python
