#include "lint/python/Formatting.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace cudalaunch::python {
namespace {

constexpr size_t kEnd = std::string::npos;

/// Copies the pattern, and lets `field` replace what follows each single `mark`. It is given that
/// text, and says how much of it was used.
Text fill(const Text &pattern, std::string_view marks,
          const std::function<size_t(std::string_view, Text &)> &field) {
  Text text;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char byte = pattern.bytes[at];
    const std::string_view rest = std::string_view(pattern.bytes).substr(at + 1);
    const bool isMark = marks.find(byte) != kEnd;
    if (isMark && !rest.starts_with(byte)) {
      const size_t used = field(rest, text);
      if (used == kEnd)
        return Text::hole();
      at += used;
      continue;
    }
    text.add(byte, pattern.origins[at]);
    at += isMark;
  }
  return text;
}

Text textOf(const Value *value, std::string_view format = {}) {
  return value ? toText(*value, format) : Text::hole();
}

} // namespace

Text toText(const Value &value, std::string_view format) {
  const bool isPlain = format.empty() || format == "s";
  if (value.is(Kind::String) && isPlain)
    return *value.text;
  if (value.constant() && value.isBool && isPlain)
    return Text(*value.number ? "True" : "False");
  if (value.constant() && (isPlain || format == "d" || format == "i" || format == "u"))
    return Text(std::to_string(*value.number));
  // The digits of a float have no bearing on any rule.
  const bool isReal = format.ends_with('f') || format.ends_with('e') || format.ends_with('g');
  if (value.is(Kind::Float) && (isPlain || isReal))
    return Text(value.code);
  if (value.constant() && isReal)
    return Text(std::to_string(*value.number) +
                (format.ends_with('g') || format == ".0f" ? "" : ".0"));
  return Text::hole();
}

Text formatPercent(const Text &pattern, const Value &values) {
  const Arguments list{values.is(Kind::Sequence) ? values.items : std::vector{values}, {}};
  size_t next = 0;
  return fill(pattern, "%", [&](std::string_view rest, Text &text) {
    const size_t begin = rest.starts_with('(') ? rest.find(')') + 1 : 0;
    const size_t end = rest.find_first_not_of("0123456789.+-#", begin);
    if (end == kEnd)
      return kEnd;
    text.add(textOf(begin ? values.lookUp(makeString(Text(rest.substr(1, begin - 2))))
                          : list.find(next++, ""),
                    rest.substr(begin, end + 1 - begin)));
    return end + 1;
  });
}

Text formatBraces(const Text &pattern, const Arguments &arguments) {
  size_t next = 0;
  return fill(pattern, "{}", [&](std::string_view rest, Text &text) {
    const size_t end = rest.find('}');
    if (end == kEnd)
      return kEnd;
    const size_t colon = std::min(rest.find(':'), end);
    const std::string name(rest.substr(0, colon));
    const size_t position = name.empty() ? next++
                            : name.find_first_not_of("0123456789") == kEnd
                                ? std::strtoul(name.c_str(), nullptr, 10)
                                : kEnd;
    text.add(textOf(arguments.find(position, name),
                    colon < end ? rest.substr(colon + 1, end - colon - 1) : ""));
    return end + 1;
  });
}

Text formatDollars(const Text &pattern, const Arguments &arguments) {
  return fill(pattern, "$", [&](std::string_view rest, Text &text) {
    const size_t braces = rest.starts_with('{');
    size_t end = braces;
    while (end < rest.size() && (std::isalnum(static_cast<uint8_t>(rest[end])) || rest[end] == '_'))
      ++end;
    const std::string_view name = rest.substr(braces, end - braces);
    const Value *value = arguments.find(kEnd, name);
    if (!value && !arguments.positional.empty())
      value = arguments.positional[0].lookUp(makeString(Text(name)));
    text.add(textOf(value));
    return end + braces;
  });
}

} // namespace cudalaunch::python
