#include "runtime_check/core/Support.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <sstream>
#include <unistd.h>

namespace cudalaunch::check {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE *)>;

void put(const std::string &path, const char *mode, std::string_view text) {
  const File file(fopen(path.c_str(), mode), fclose);
  if (!file || setvbuf(file.get(), nullptr, _IONBF, 0) != 0 ||
      fwrite(text.data(), 1, text.size(), file.get()) != text.size())
    throw Error("cannot write '" + path + "': " + strerror(errno));
}

} // namespace

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): GCC 12 has no <format>.
std::string format(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  char *text = nullptr;
  const int length = vasprintf(&text, pattern, arguments);
  va_end(arguments);
  if (length < 0)
    throw std::bad_alloc();
  const std::unique_ptr<char, void (*)(void *)> owner(text, free);
  return text;
}

std::string join(const std::vector<std::string> &parts, std::string_view separator) {
  std::string text;
  for (const std::string &part : parts)
    text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

std::vector<std::string> linesOf(const std::string &text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);)
    lines.push_back(line);
  return lines;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char byte : text)
    shown +=
        (byte >= 0 && byte < ' ') || byte == 0x7f ? format("<U+%04X>", byte) : std::string(1, byte);
  return shown;
}

void tell(std::string_view message) {
  fprintf(stderr, "cudalaunch-check: %s\n", printable(message).c_str());
}

std::string readFile(const std::string &path) {
  const File file(fopen(path.c_str(), "rbe"), fclose);
  std::string text;
  char block[1 << 16];
  while (const size_t count = file ? fread(block, 1, sizeof block, file.get()) : 0)
    text.append(block, count);
  if (!file || ferror(file.get()))
    throw Error("cannot read '" + path + "': " + strerror(errno));
  return text;
}

void writeFile(const std::string &path, std::string_view text) { put(path, "wbe", text); }
void appendToFile(const std::string &path, std::string_view text) { put(path, "abe", text); }

void replaceFile(const std::string &path, std::string_view text) {
  namespace fs = std::filesystem;
  // A device or a pipe must stay what it is.
  if (fs::is_other(path))
    return writeFile(path, text);
  const std::string target = fs::weakly_canonical(path);
  const std::string draft = format("%s.%d.tmp", target.c_str(), getpid());
  try {
    writeFile(draft, text);
    if (rename(draft.c_str(), target.c_str()) != 0)
      throw Error("cannot write '" + path + "': " + strerror(errno));
  } catch (const Error &) {
    unlink(draft.c_str());
    throw;
  }
}

} // namespace cudalaunch::check
