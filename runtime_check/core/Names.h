// Clang and nvcc mangle one kernel differently when it is static, in an anonymous namespace or
// takes a lambda, so symbols are compared by what they mean.
#pragma once

#include <string>

namespace cudalaunch::check {

/// Demangled, without what only tells one translation unit from another.
std::string plainName(const std::string &symbol);

/// Without scope, template arguments and parameters.
std::string baseName(const std::string &plain);

/// 0 if the linter's kernel cannot be the compiled one, and higher the surer it is. The linter may
/// know only the `kernel` name and no `symbol`.
int likeness(const std::string &kernel, const std::string &symbol, const std::string &compiled);

} // namespace cudalaunch::check
