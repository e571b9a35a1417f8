// Follows a Python file's values without running it. Calls of the file's functions are inlined,
// branches merge into choices, and what a loop assigns is unknown. A function that nothing calls
// is walked on its own, with unknown parameters.
#pragma once

#include "lint/python/Program.h"
#include "lint/python/Value.h"

#include <deque>

namespace cudalaunch::python {

using Variables = std::map<std::string_view, Value>;

struct Scope {
  /// The module, or a definition.
  const Node *node = nullptr;
  Scope *parent = nullptr;
  Variables variables = {};
  /// How many places assign to each name.
  std::map<std::string_view, int> bindings = {};
  /// False once a function that is defined here may be called at any time.
  bool isCurrent = true;
};

class Interpreter {
public:
  static Program run(const Node &root);

private:
  /// One way through a function.
  struct Path {
    Variables variables;
    std::vector<std::string> conditions;
    bool isAlive = true;
  };

  // Scopes.cpp
  void survey(const Node &root);
  Scope &openScope(const Node &node, Scope *parent);
  Value unknown(std::string_view name = {});
  /// Something imported, where a number is needed, is an unknown.
  Value asOperand(const Value &value);
  Value orUnknown(const std::optional<Value> &value);
  /// The same unknown for the same key. Two would let a grid disagree with its own block.
  Value unknownFor(const std::string &key, std::string_view name);
  Value unknownIn(const Scope *scope, std::string_view name);
  Value partOf(const Value &whole, const std::string &part);
  Value read(std::string_view name);
  void assign(const Node &target, const Value &value);
  void assignAttribute(const Node &target, const Value &value);
  void forget(const Node &target);
  void forgetChangesIn(const Node &code);
  bool isSetOnce(const Scope &object, std::string_view attribute) const;
  Path save() const;
  void restore(Path path);
  Path merge(Path first, const Path &second);
  void assume(const std::string &condition);
  void branch(const std::string &condition, const std::function<void()> &yes,
              const std::function<void()> &no);

  // Statements.cpp
  void execute(const Node &node);
  void executeIf(const Node &clause, const Node &statement, size_t next);
  void executeLoop(const Node &node);
  void executeTry(const Node &node);
  void executeImport(const Node &node);
  void define(const Node &node, bool isTransparent, bool isStatic);
  void defineClass(const Node &node);

  // Expressions.cpp
  Value evaluate(const Node &node);
  std::optional<Value> evaluateKind(const Node &node);
  Value evaluateString(const Node &node);
  std::optional<Value> evaluateItems(const Node &node);
  std::optional<Value> evaluateDictionary(const Node &node);
  std::optional<Value> evaluateComprehension(const Node &node);
  Value evaluateComparison(const Node &node);
  std::optional<Value> evaluateLogic(const Node &node);
  std::optional<Value> evaluateSubscript(const Node &node);
  std::optional<Value> operate(std::string_view op, const Value &left, const Value &right);
  Value attributeOf(const Value &object, std::string_view name);
  std::string truthOf(const Value &value);

  // Calls.cpp
  Value evaluateCall(const Node &node);
  Arguments evaluateArguments(const Node &list);
  std::optional<Value> callFunction(const Value &function, Arguments arguments);
  void bindParameters(const Value &function, const Arguments &arguments);
  std::optional<Value> callMethod(const Node &callee, const Value &object,
                                  const Arguments &arguments);
  std::optional<Value> callLibrary(std::string_view path, const Arguments &arguments);

  // Frameworks.cpp
  std::optional<Value> callCompiler(const Node &call, std::string_view path,
                                    const Arguments &arguments);
  std::optional<Value> callCuda(const Node &call, const Value &object, std::string_view method,
                                const Arguments &arguments);
  std::optional<Value> addModule(Module module, const Value *source, const Value *options);
  std::optional<Value> addKernel(const Node &call, const Value &module, const Value *name);
  void addLaunch(const Node &call, const Value &kernel, const Value *grid, const Value *block,
                 const Value *shared, const std::optional<Value> &arguments);
  void raiseSharedLimit(const Value &kernel, const Value &bytes);

  Program program_;
  std::deque<Scope> scopes_;
  Scope *scope_ = nullptr;
  std::vector<std::string> conditions_;
  bool isAlive_ = true;
  /// The paths that have left the current function.
  std::vector<Path> returns_;
  std::vector<const Node *> stack_;
  std::vector<Value> functions_;
  std::set<const Node *> walked_;
  std::map<std::string, Value> parts_;
  /// Names that a `global` or `nonlocal` statement lets other code change.
  std::set<std::string_view> shared_;
  std::set<std::string_view> baseClasses_;
  /// The places that set each attribute. Those not written on `self` or in a class are `kNowhere`.
  std::multimap<std::string_view, int> attributeStores_;
  int steps_ = 0;
};

} // namespace cudalaunch::python
