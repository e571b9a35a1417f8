#include "lint/support/TextFile.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cudalaunch {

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

} // namespace cudalaunch
