#include "lint/support/TextFile.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cudalaunch {
namespace {

constexpr int kMaxJsonDepth = 100;

bool isTooDeep(std::string_view json) {
  bool inString = false;
  int depth = 0;
  for (size_t at = 0; at < json.size() && depth <= kMaxJsonDepth; ++at) {
    const char byte = json[at];
    if (byte == '\\')
      ++at;
    else if (byte == '"')
      inString = !inString;
    else if (!inString)
      depth += static_cast<int>(byte == '[' || byte == '{') -
               static_cast<int>(byte == ']' || byte == '}');
  }
  return depth > kMaxJsonDepth;
}

} // namespace

llvm::Expected<std::string> readTextFile(const std::string &path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::errorCodeToError(buffer.getError());
  llvm::StringRef text = (*buffer)->getBuffer();
  const llvm::ArrayRef bytes(text.data(), text.size());
  if (std::string narrow;
      llvm::hasUTF16ByteOrderMark(bytes) && llvm::convertUTF16ToUTF8String(bytes, narrow))
    return narrow;
  text.consume_front("\xEF\xBB\xBF");
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

llvm::Expected<std::string> readSettingsFile(const std::string &path) {
  llvm::Expected<std::string> text = readTextFile(path);
  if (text && llvm::is_contained(*text, '\0'))
    return llvm::createStringError("the file is binary, not text");
  return text;
}

llvm::Expected<std::string> readJsonFile(const std::string &path) {
  llvm::Expected<std::string> text = readSettingsFile(path);
  if (text && llvm::StringRef(*text).trim().empty())
    return llvm::createStringError("the file is empty");
  if (text && isTooDeep(*text))
    return llvm::createStringError("it is nested more than %d deep", kMaxJsonDepth);
  return text;
}

} // namespace cudalaunch
