#include "lint/python/Text.h"

#include <algorithm>
#include <charconv>
#include <optional>

namespace cudalaunch::python {
namespace {

constexpr size_t kMaxBytes = 1 << 20;

/// Decodes the escape that follows a backslash, and returns how many bytes it takes.
size_t decodeEscape(std::string_view rest, int origin, Text &text) {
  constexpr std::string_view kLetters = "\\'\"abfnrtv", kMeanings = "\\'\"\a\b\f\n\r\t\v";
  if (rest[0] == '\n')
    return 1;
  if (const size_t at = kLetters.find(rest[0]); at != std::string_view::npos) {
    text.add(kMeanings[at], origin);
    return 1;
  }
  const size_t hexDigits = rest[0] == 'x' ? 2 : rest[0] == 'u' ? 4 : rest[0] == 'U' ? 8 : 0;
  const std::string_view digits = hexDigits ? rest.substr(1, hexDigits) : rest.substr(0, 3);
  unsigned code = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), code, hexDigits ? 16 : 8);
  if (error != std::errc()) {
    text.add('\\', origin);
    return 0;
  }
  // Only comments and string literals hold other characters, and there any will do.
  text.add(code > 0 && code < 128 ? static_cast<char>(code) : '?', origin);
  return end - rest.data();
}

} // namespace

void Text::add(char byte, int origin) {
  bytes += byte;
  origins.push_back(origin);
}

void Text::add(const Text &other) {
  if (size() + other.size() > kMaxBytes)
    return add(kHole, kNowhere);
  bytes += other.bytes;
  origins.insert(origins.end(), other.origins.begin(), other.origins.end());
}

Text Text::slice(size_t begin, size_t end) const {
  Text part;
  for (size_t at = begin; at < std::min(end, size()); ++at)
    part.add(bytes[at], origins[at]);
  return part;
}

Text decodeLiteral(std::string_view written, int offset, bool isRaw, bool isFormatted) {
  Text text;
  for (size_t at = 0; at < written.size(); ++at) {
    const char byte = written[at];
    const int origin = offset + static_cast<int>(at);
    const std::string_view rest = written.substr(at + 1);
    if (byte == '\\' && !isRaw && !rest.empty()) {
      at += decodeEscape(rest, origin, text);
      continue;
    }
    text.add(byte, origin);
    if (isFormatted && (byte == '{' || byte == '}') && rest.starts_with(byte))
      ++at;
  }
  return text;
}

Text dedent(const Text &text) {
  const std::string &bytes = text.bytes;
  size_t margin = std::string::npos;
  for (size_t at = 0; at < bytes.size(); at = std::min(bytes.find('\n', at), bytes.size()) + 1)
    if (const size_t first = bytes.find_first_not_of(" \t", at);
        first != std::string::npos && bytes[first] != '\n')
      margin = std::min(margin, first - at);
  Text result;
  for (size_t at = 0, column = 0; at < bytes.size(); ++at) {
    if (column >= margin || bytes[at] == '\n')
      result.add(bytes[at], text.origins[at]);
    column = bytes[at] == '\n' ? 0 : column + 1;
  }
  return result;
}

Text strip(const Text &text, bool left, bool right) {
  constexpr std::string_view kSpaces = " \t\n\r\f\v";
  return text.slice(left ? text.bytes.find_first_not_of(kSpaces) : 0,
                    right ? text.bytes.find_last_not_of(kSpaces) + 1 : text.size());
}

Text replace(const Text &text, std::string_view from, const Text &to) {
  if (from.empty() || from.find(kHole) != std::string_view::npos)
    return Text::hole();
  Text result;
  size_t done = 0;
  for (size_t at = 0; (at = text.bytes.find(from, done)) != std::string::npos;
       done = at + from.size()) {
    result.add(text.slice(done, at));
    result.add(to);
  }
  result.add(text.slice(done));
  return result;
}

} // namespace cudalaunch::python
