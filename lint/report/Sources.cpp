#include "lint/report/Sources.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Unicode.h>

#include <filesystem>

namespace cudalaunch {
namespace {

/// Text that is not UTF-8 is taken for a code page, with one byte a character.
int utf16Length(llvm::StringRef text) {
  llvm::SmallVector<llvm::UTF16> units;
  return static_cast<int>(llvm::convertUTF8ToUTF16String(text, units) ? units.size() : text.size());
}

} // namespace

std::string displayPath(const std::string &path) {
  static const std::string kHere = [] {
    llvm::SmallString<256> here;
    return llvm::sys::fs::real_path(".", here) ? std::string() : here.str().rtrim('/').str() + "/";
  }();
  return path.starts_with(kHere) ? path.substr(kHere.size()) : path;
}

std::string relativePath(const std::string &path, const std::string &folder) {
  return std::filesystem::path(path).lexically_relative(folder).string();
}

std::string printable(llvm::StringRef text) {
  const std::string valid = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  std::string shown;
  for (llvm::StringRef rest = valid; !rest.empty();) {
    const llvm::StringRef character = rest.take_front(llvm::getNumBytesForUTF8(rest.front()));
    rest = rest.drop_front(character.size());
    shown +=
        character == "\t" || llvm::sys::unicode::columnWidthUTF8(character) >= 0 ? character : "?";
  }
  return shown;
}

void SourceLines::add(const std::string &file, std::unique_ptr<llvm::MemoryBuffer> buffer) {
  llvm::StringRef rest = buffer->getBuffer();
  rest.consume_front("\xEF\xBB\xBF");
  std::vector<llvm::StringRef> lines;
  while (!rest.empty()) {
    lines.push_back(rest.substr(0, rest.find_first_of("\r\n")));
    rest = rest.drop_front(lines.back().size());
    rest = rest.substr(rest.starts_with("\r\n") ? 2 : 1);
  }
  files_[file] = {std::move(buffer), std::move(lines)};
}

void SourceLines::assume(const std::string &file, llvm::StringRef text) {
  add(file, llvm::MemoryBuffer::getMemBufferCopy(text));
}

llvm::ArrayRef<llvm::StringRef> SourceLines::linesOf(const std::string &file) {
  if (!files_.contains(file))
    if (auto buffer = llvm::MemoryBuffer::getFile(file))
      add(file, std::move(*buffer));
  return files_[file].lines;
}

llvm::StringRef SourceLines::lineAt(const Location &location) {
  const llvm::ArrayRef<llvm::StringRef> lines = linesOf(location.file);
  return location.line >= 1 && location.line <= std::ssize(lines) ? lines[location.line - 1] : "";
}

Span SourceLines::spanOf(const Location &location) {
  const llvm::ArrayRef<llvm::StringRef> lines = linesOf(location.file);
  const int first = std::max(location.line - 1, 0);
  if (!location.isValid() || first >= std::ssize(lines))
    return {{first, 0}, {first, 0}};
  const auto positionAt = [&](int bytes) -> Position {
    int line = first;
    const auto startOf = [&](int index) { return lines[index].data() - lines[first].data(); };
    while (line + 1 < std::ssize(lines) && startOf(line + 1) <= bytes)
      ++line;
    return {line, utf16Length(lines[line].take_front(bytes - startOf(line)))};
  };
  const int start = std::max(location.column - 1, 0);
  return {positionAt(start), positionAt(start + location.length)};
}

Span SourceLines::spanOf(const Excerpt &excerpt) {
  Location location = excerpt.location;
  location.length = static_cast<int>(excerpt.text.size());
  return spanOf(location);
}

} // namespace cudalaunch
