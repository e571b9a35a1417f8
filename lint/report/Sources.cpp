#include "lint/report/Sources.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>

namespace cudalaunch {

std::string displayPath(const std::string &path) {
  static const std::string kHere = [] {
    llvm::SmallString<256> here;
    return llvm::sys::fs::real_path(".", here) ? std::string() : here.str().rtrim('/').str() + "/";
  }();
  return path.starts_with(kHere) ? path.substr(kHere.size()) : path;
}

std::string printable(llvm::StringRef text) {
  std::string shown = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  for (char &byte : shown)
    if ((static_cast<unsigned char>(byte) < ' ' && byte != '\t') || byte == '\x7f')
      byte = '?';
  return shown;
}

llvm::StringRef SourceLines::lineAt(const Location &location) {
  const auto [entry, added] = files_.try_emplace(location.file);
  File &file = entry->second;
  if (added) {
    if (auto buffer = llvm::MemoryBuffer::getFile(location.file)) {
      file.buffer = std::move(*buffer);
      llvm::StringRef rest = file.buffer->getBuffer();
      rest.consume_front("\xEF\xBB\xBF");
      while (!rest.empty()) {
        file.lines.push_back(rest.substr(0, rest.find_first_of("\r\n")));
        rest = rest.drop_front(file.lines.back().size());
        rest = rest.substr(rest.starts_with("\r\n") ? 2 : 1);
      }
    }
  }
  return location.line >= 1 && location.line <= std::ssize(file.lines)
             ? file.lines[location.line - 1]
             : "";
}

} // namespace cudalaunch
