// Tells whether a kernel's source has changed since a run was recorded. The checker and the linter
// must get the same answer, and the checker has no Clang, so this reads text and expands no macro.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cudalaunch {
namespace kernel_text {

struct Token {
  std::string_view text;
  /// Numbers the preprocessor's directives from 1; 0 outside them.
  size_t directive = 0;
};

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }

inline bool isInWord(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// These enclose the CUDA code in a Python file, so what lies between them is read as code.
inline bool startsWithTripleQuote(std::string_view text) {
  return text.starts_with(R"(""")") || text.starts_with("'''");
}

/// The length of the comment, space or line continuation that `text` starts with.
inline size_t blankLength(std::string_view text) {
  if (text.starts_with("//"))
    return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*"))
    if (const size_t end = text.find("*/", 2); end != std::string_view::npos)
      return end + 2;
  for (const std::string_view blank : {"\\\r\n", "\\\n", "\\\r", "\xef\xbb\xbf"})
    if (text.starts_with(blank))
      return blank.size();
  return static_cast<unsigned char>(text.front()) <= ' ' ? 1 : 0;
}

/// Each sign is a token of its own, so that `> >` and `>>` are alike.
inline size_t tokenLength(std::string_view text) {
  const char first = text.front();
  if (startsWithTripleQuote(text))
    return 3;
  size_t end = 1;
  if (first == '"' || first == '\'') {
    while (end < text.size() && text[end] != first && text[end] != '\n' && text[end] != '\r')
      end += text[end] != '\\' ? 1 : text.substr(end).starts_with("\\\r\n") ? 3 : 2;
    return end < text.size() && text[end] == first ? end + 1 : 1;
  }
  if (isInWord(first))
    while (end < text.size() && (isInWord(text[end]) || (isDigit(first) && text[end] == '\'')))
      ++end;
  return end;
}

inline std::vector<Token> tokensOf(std::string_view text) {
  std::vector<Token> tokens;
  size_t directive = 0, directives = 0;
  while (!text.empty()) {
    if (text.front() == '\n' || text.front() == '\r')
      directive = 0;
    size_t length = blankLength(text);
    if (length == 0) {
      if (text.front() == '#' && directive == 0)
        directive = ++directives;
      length = tokenLength(text);
      tokens.push_back({text.substr(0, length), directive});
    }
    text.remove_prefix(length);
  }
  return tokens;
}

/// Where the declaration around `at` starts, with its template head and launch bounds.
inline size_t startOf(std::span<const Token> tokens, size_t at) {
  for (; at > 0 && tokens[at - 1].directive == tokens[at].directive; --at)
    if (const std::string_view text = tokens[at - 1].text;
        text == ";" || text == "{" || text == "}" || startsWithTripleQuote(text))
      break;
  return at;
}

/// Past the body of the function whose `__global__` is at `at`; 0 unless it defines `name`.
inline size_t endOf(std::span<const Token> tokens, size_t at, std::string_view name) {
  const size_t directive = tokens[at].directive;
  bool named = false;
  int parentheses = 0, braces = 0;
  for (++at; at < tokens.size() && (directive == 0 || tokens[at].directive == directive); ++at) {
    const std::string_view text = tokens[at].text;
    if (braces > 0) {
      braces += int(text == "{") - int(text == "}");
      if (braces == 0)
        return at + 1;
      continue;
    }
    if (parentheses == 0) {
      if (text == ";" || text == "__global__" || (text == "{" && !named))
        return 0;
      named = named || (tokens[at - 1].text == name && (text == "(" || text == "<"));
      braces = int(text == "{");
    }
    parentheses += int(text == "(") - int(text == ")");
  }
  // The branches of an #if may each open a brace.
  return braces > 0 ? at : 0;
}

/// 64-bit FNV-1a. Recordings store it, so it must never change.
inline std::string hashOf(std::span<const Token> tokens) {
  uint64_t hash = 0xcbf29ce484222325;
  const auto add = [&](unsigned char byte) { hash = (hash ^ byte) * 0x100000001b3; };
  for (const Token &token : tokens) {
    for (const char c : token.text)
      if (c != '\r' && c != '\n')
        add(c);
    add(0);
  }
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4)
    digits += "0123456789abcdef"[(hash >> shift) & 15];
  return digits;
}

} // namespace kernel_text

/// A hash of each `__global__` definition of the unqualified `name`, in the order of the text.
/// Comments and layout do not count. Nor do the macros and functions that the kernel uses.
inline std::vector<std::string> definitionHashes(std::string_view source, std::string_view name) {
  using namespace kernel_text;
  if (name.empty() || source.find(name) == std::string_view::npos)
    return {};
  const std::vector<Token> tokens = tokensOf(source);
  std::vector<std::string> hashes;
  for (size_t at = 0; at < tokens.size(); ++at)
    if (const size_t end = tokens[at].text == "__global__" ? endOf(tokens, at, name) : 0) {
      const size_t start = startOf(tokens, at);
      hashes.push_back(hashOf(std::span(tokens).subspan(start, end - start)));
    }
  return hashes;
}

} // namespace cudalaunch
