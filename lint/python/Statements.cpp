#include "lint/python/Interpreter.h"

#include <algorithm>
#include <utility>

namespace cudalaunch::python {
namespace {

constexpr size_t kMaxUnrolled = 8;

/// Whether a decorator leaves a function's arguments and result as they are.
bool isTransparent(const Node &decorator) {
  constexpr std::string_view kWords[] = {"cache", "memoize", "staticmethod", "classmethod",
                                         "no_grad"};
  return std::ranges::any_of(kWords, [&](std::string_view word) {
    return decorator.text.find(word) != std::string_view::npos;
  });
}

bool leavesEarly(const Node &body) {
  bool found = false;
  visit(body, [&](const Node &node) {
    found |= node.is("break_statement") || node.is("continue_statement");
    return !found;
  });
  return found;
}

} // namespace

Program Interpreter::run(const Node &root) {
  Interpreter self;
  self.survey(root);
  self.scope_ = &self.openScope(root, nullptr);
  self.execute(root);
  self.scope_->isCurrent = false;
  std::set<std::string_view> called;
  visit(root, [&](const Node &node) {
    const Node &callee = node["function"];
    called.insert(callee.is("attribute") ? callee["attribute"].text : callee.text);
    return true;
  });
  // The outermost callers go first, so that the others are seen with their arguments.
  for (const bool takesCalled : {false, true})
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (size_t at = 0; at < self.functions_.size(); ++at) {
      const Value function = self.functions_[at];
      if (self.walked_.contains(function.node) ||
          (!takesCalled && called.contains((*function.node)["name"].text)))
        continue;
      self.conditions_.clear();
      self.isAlive_ = true;
      self.callFunction(function, {.positional = {}, .named = {}, .isComplete = false});
    }
  return std::move(self.program_);
}

void Interpreter::execute(const Node &node) {
  if (!isAlive_)
    return;
  if (node.is("module") || node.is("block") || node.is("else_clause") ||
      node.is("finally_clause") || node.is("with_statement")) {
    for (const Node &child : node.children)
      execute(child);
  } else if (node.is("if_statement")) {
    executeIf(node, node, 0);
  } else if (node.is("for_statement") || node.is("while_statement")) {
    executeLoop(node);
  } else if (node.is("try_statement")) {
    executeTry(node);
  } else if (node.is("import_statement") || node.is("import_from_statement")) {
    executeImport(node);
  } else if (node.is("function_definition") || node.is("class_definition")) {
    define(node, true, false);
  } else if (node.is("decorated_definition")) {
    const auto all = [&](auto test) {
      return std::ranges::all_of(
          node.children, [&](const Node &child) { return !child.is("decorator") || test(child); });
    };
    define(node["definition"], all(isTransparent),
           !all([](const Node &child) { return child.text != "@staticmethod"; }));
  } else if (node.is("assert_statement")) {
    assume(truthOf(evaluate(node.first())));
  } else if (node.is("return_statement")) {
    Value result = node.children.empty() ? Value{} : evaluate(node.first());
    returns_.push_back({{{"", std::move(result)}}, conditions_, isAlive_});
    isAlive_ = false;
  } else if (node.is("raise_statement") || node.is("break_statement") ||
             node.is("continue_statement")) {
    isAlive_ = false;
  } else if (node.is("global_statement") || node.is("nonlocal_statement")) {
    for (const Node &name : node.children) {
      const Variables &globals = scopes_.front().variables;
      Value value = unknown();
      value.startsAsNone = globals.contains(name.text) && globals.at(name.text).is(Kind::None);
      assign(name, value);
    }
  } else if (node.is("match_statement")) {
    for (const Node &clause : node["body"].children) {
      forgetChangesIn(node);
      branch(truthOf(unknown()), [&] { execute(clause["consequence"]); }, [] {});
    }
  } else if (node.is("delete_statement") || node.is("ERROR")) {
    forgetChangesIn(node);
  } else {
    evaluate(node);
  }
}

void Interpreter::executeIf(const Node &clause, const Node &statement, size_t next) {
  const std::vector<Node> &all = statement.children;
  while (next < all.size() && all[next].field != "alternative")
    ++next;
  branch(
      truthOf(evaluate(clause["condition"])), [&] { execute(clause["consequence"]); },
      [&] {
        if (next < all.size() && all[next].is("elif_clause"))
          executeIf(all[next], statement, next + 1);
        else if (next < all.size())
          execute(all[next]);
      });
}

void Interpreter::executeLoop(const Node &node) {
  const Node &over = node["right"];
  const bool isRange = over["function"].text == "range";
  const Value items =
      isRange ? makeSequence(evaluateArguments(over["arguments"]).positional) : evaluate(over);
  if (!isRange && items.is(Kind::Sequence) && items.items.size() <= kMaxUnrolled &&
      !leavesEarly(node["body"])) {
    for (const Value &item : items.items) {
      assign(node["left"], item);
      execute(node["body"]);
    }
    return execute(node["alternative"]);
  }
  forgetChangesIn(node);
  Path before = save();
  if (node.is("while_statement")) {
    assume(truthOf(evaluate(node["condition"])));
  } else if (isRange && !items.items.empty()) {
    const std::vector<Value> &bounds = items.items;
    const Value counter = read(node["left"].text);
    const Value start = bounds.size() > 1 ? bounds[0] : makeInteger(0);
    const Value step = bounds.size() > 2 ? bounds[2] : makeInteger(1);
    const bool falls = step.constant().value_or(1) < 0;
    assume(truthOf(orUnknown(compare(falls ? "<=" : ">=", counter, start))));
    assume(truthOf(orUnknown(compare(falls ? ">" : "<", counter, bounds[bounds.size() > 1]))));
    if (step.constant() != 1)
      assume("!" +
             truthOf(orUnknown(calculate("%", orUnknown(calculate("-", counter, start)), step))));
  }
  execute(node["body"]);
  restore(std::move(before));
  forgetChangesIn(node);
  if (const Node *otherwise = node.find("alternative"))
    branch(truthOf(unknown()), [&] { execute(*otherwise); }, [] {});
}

void Interpreter::executeTry(const Node &node) {
  const auto executeAll = [&](std::string_view kind) {
    for (const Node &clause : node.children)
      if (clause.is(kind))
        execute(clause);
  };
  const Path before = save();
  const std::string succeeds = truthOf(unknown("succeeds"));
  assume(succeeds);
  execute(node["body"]);
  executeAll("else_clause");
  Path after = save();
  for (const Node &clause : node.children)
    if (clause.kind.starts_with("except") && !clause.children.empty()) {
      restore(before);
      assume("!" + succeeds);
      execute(clause.children.back());
      after = merge(std::move(after), save());
    }
  const bool goesOn = std::exchange(after.isAlive, true);
  restore(std::move(after));
  executeAll("finally_clause");
  isAlive_ &= goesOn;
}

void Interpreter::executeImport(const Node &node) {
  const std::string from(node["module_name"].text);
  for (const Node &child : node.children) {
    if (child.is("wildcard_import") &&
        (from.starts_with("cupy") || from == "pycuda.compiler" || from.ends_with("cpp_extension")))
      scopes_.front().variables["*"] = {.kind = Kind::Import, .code = from};
    if (child.field != "name")
      continue;
    const bool isAliased = child.is("aliased_import");
    const std::string_view path = isAliased ? child["name"].text : child.first().text;
    scope_->variables[isAliased ? child["alias"].text : path] = {
        .kind = Kind::Import, .code = (from.empty() ? "" : from + ".") + std::string(path)};
  }
}

void Interpreter::define(const Node &node, bool isTransparent, bool isStatic) {
  if (node.is("class_definition"))
    return defineClass(node);
  Value function{.kind = Kind::Function, .node = &node, .scope = scope_};
  if (scope_->node->is("class_definition") && !isStatic)
    function.items.push_back({.kind = Kind::Object, .scope = scope_});
  functions_.push_back(function);
  assign(node["name"], isTransparent ? function : unknown());
}

void Interpreter::defineClass(const Node &node) {
  Scope *outer = std::exchange(scope_, &openScope(node, scope_));
  execute(node["body"]);
  // The fields of a dataclass and its like have only defaults here.
  for (const Node &statement : node["body"].children)
    if (statement.first().find("type") && !statement.first()["right"].is("call") &&
        !statement.first()["right"].is("string"))
      scope_->variables.erase(statement.first()["left"].text);
  const Value type{.kind = Kind::Object, .scope = std::exchange(scope_, outer)};
  assign(node["name"], type);
}

} // namespace cudalaunch::python
