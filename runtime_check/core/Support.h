// Errors, text and files, as every part of the checker uses them.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cudalaunch::check {

/// Why something cannot be done, in words for the user.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[gnu::format(printf, 1, 2)]] std::string format(const char *pattern, ...);
std::string join(const std::vector<std::string> &parts, std::string_view separator);
std::vector<std::string> linesOf(const std::string &text);

/// With control characters spelled out, so that a name cannot drive the terminal.
std::string printable(std::string_view text);
/// One line of progress or trouble, on stderr.
void tell(std::string_view message);

std::string readFile(const std::string &path);
void writeFile(const std::string &path, std::string_view text);
/// A reader sees the old text or the new, and never a part of it.
void replaceFile(const std::string &path, std::string_view text);
/// In a single write, so that what several processes append does not mingle.
void appendToFile(const std::string &path, std::string_view text);

} // namespace cudalaunch::check
