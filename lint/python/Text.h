// Python strings that remember where in the file each of their bytes is written.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cudalaunch::python {

/// Stands for a part of a string that cannot be seen.
constexpr char kHole = '\0';
constexpr int kNowhere = -1;

struct Text {
  std::string bytes;
  /// For each byte, its offset in the file or `kNowhere`.
  std::vector<int> origins;

  Text() = default;
  explicit Text(std::string_view computed) : bytes(computed), origins(computed.size(), kNowhere) {}
  static Text hole() { return Text(std::string_view(&kHole, 1)); }

  size_t size() const { return bytes.size(); }
  bool hasHole() const { return bytes.find(kHole) != std::string::npos; }
  void add(char byte, int origin);
  /// Text that grows past any real source ends in a hole.
  void add(const Text &other);
  Text slice(size_t begin, size_t end = std::string::npos) const;
};

/// The value of a stretch of a string literal that begins at `offset`.
Text decodeLiteral(std::string_view written, int offset, bool isRaw, bool isFormatted);

Text dedent(const Text &text);
Text strip(const Text &text, bool left, bool right);
Text replace(const Text &text, std::string_view from, const Text &to);

} // namespace cudalaunch::python
