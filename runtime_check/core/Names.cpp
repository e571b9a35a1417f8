#include "runtime_check/core/Names.h"

#include <algorithm>
#include <cxxabi.h>
#include <memory>

namespace cudalaunch::check {
namespace {

bool has(const std::string &text, const char *part) { return text.find(part) != std::string::npos; }

/// What stands before the brackets that end `text`.
std::string before(const std::string &text, char open, char close) {
  if (!text.ends_with(close))
    return text;
  int depth = 0;
  for (size_t i = text.size(); i-- > 0;) {
    depth += (text[i] == close) - (text[i] == open);
    if (depth == 0)
      return text.substr(0, i);
  }
  return text;
}

std::string withoutParameters(const std::string &plain) { return before(plain, '(', ')'); }

} // namespace

std::string plainName(const std::string &symbol) {
  // With -rdc, a static name becomes __nv_static_N_<N characters>_<name>.
  const std::string kStatic = "__nv_static_";
  std::string name = symbol;
  if (name.starts_with(kStatic)) {
    char *end = nullptr;
    const size_t length = strtoul(name.c_str() + kStatic.size(), &end, 10);
    name.erase(0, end - name.c_str() + length + 2);
  }
  // A plain C name such as `f` would be read as a type.
  const std::unique_ptr<char, void (*)(void *)> demangled(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      free);
  if (demangled)
    name = demangled.get();
  for (const char *scope : {"(anonymous namespace)", "_INTERNAL_"})
    for (size_t at = name.find(scope), end = 0;
         at != std::string::npos && (end = name.find("::", at)) != std::string::npos;
         at = name.find(scope, at))
      name.erase(at, end + 2 - at);
  return name;
}

std::string baseName(const std::string &plain) {
  const std::string name = before(withoutParameters(plain), '<', '>');
  return name.substr(name.find_last_of(": ") + 1);
}

int likeness(const std::string &kernel, const std::string &symbol, const std::string &compiled) {
  const std::string ours = symbol.empty() ? kernel : plainName(symbol);
  const std::string theirs = plainName(compiled);
  if (ours.empty() || baseName(ours) != baseName(theirs))
    return 0;
  if (symbol.empty())
    return 1;
  if (ours == theirs)
    return 3;
  // The linter may have seen a stand-in for a library's type, such as a tensor accessor.
  const std::string name = withoutParameters(ours);
  if (name == withoutParameters(theirs) &&
      (has(ours.substr(name.size()), "::") || name == ours || name == theirs))
    return 2;
  return has(theirs, "{lambda") || has(theirs, "__nv_") || has(ours, "$_") ? 1 : 0;
}

} // namespace cudalaunch::check
