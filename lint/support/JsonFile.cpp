#include "lint/support/JsonFile.h"

#include "lint/support/TextFile.h"

#include <nlohmann/json.hpp>

namespace cudalaunch {

llvm::Error readJsonFile(const std::string &path,
                         llvm::function_ref<void(const nlohmann::json &)> read) {
  llvm::Expected<std::string> text = readSettingsFile(path);
  if (!text)
    return text.takeError();
  if (llvm::StringRef(*text).trim().empty())
    return llvm::createStringError("the file is empty");
  try {
    read(nlohmann::json::parse(*text));
  } catch (const std::exception &problem) {
    // Without the library's "[json.exception...]".
    const llvm::StringRef message = problem.what();
    return llvm::createStringError(message.starts_with("[") ? message.split("] ").second : message);
  }
  return llvm::Error::success();
}

} // namespace cudalaunch
