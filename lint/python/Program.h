// What a Python file compiles and launches. Places are offsets in the file, and expressions are
// C++ as in Value.h.
#pragma once

#include "lint/python/Text.h"

#include <cstdint>
#include <optional>
#include <set>

namespace cudalaunch::python {

/// One source that is handed to a compiler.
struct Module {
  int offset = 0;
  Text source;
  std::vector<std::string> flags;
  bool isPyCuda = false;
};

struct Kernel {
  int offset = 0;
  size_t module = 0;
  /// With its template arguments.
  std::string name;
  bool isCalled = false;
  /// Whether its limit on dynamic shared memory is raised, and to what if that is one constant.
  bool optsIn = false;
  std::optional<int64_t> sharedLimit = {};
};

/// A call of a kernel, as one path through the file reaches it.
struct KernelCall {
  int offset = 0;
  size_t kernel = 0;
  std::string grid;
  std::string block;
  std::string shared;
  /// Empty where the argument is not an integer.
  std::vector<std::string> arguments;
  std::vector<std::string> conditions;
};

struct Program {
  std::vector<Module> modules;
  std::vector<Kernel> kernels;
  std::vector<KernelCall> calls;
  /// The Python name of each unknown, if it has one.
  std::vector<std::string> unknowns;
  /// The limit on shared memory is raised for a kernel that could not be identified.
  bool anyMayOptIn = false;
  std::set<std::pair<int, std::string>> skipped;
};

} // namespace cudalaunch::python
