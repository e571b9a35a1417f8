#include "lint/lsp/Channel.h"

#include <llvm/Support/FormatVariadic.h>

#include <sys/socket.h>

namespace cudalaunch {
namespace {

template <class Transfer> bool transferAll(char *bytes, size_t size, Transfer transfer) {
  while (size > 0) {
    const ssize_t count = transfer(bytes, size);
    if (count < 0 && errno == EINTR)
      continue;
    if (count <= 0)
      return false;
    bytes += count;
    size -= count;
  }
  return true;
}

} // namespace

void Channel::send(const llvm::json::Value &message) const {
  const auto write = [&](char *bytes, size_t size) {
    return ::send(socket_, bytes, size, MSG_NOSIGNAL);
  };
  std::string text = llvm::formatv("{0}", message);
  size_t size = text.size();
  if (transferAll(reinterpret_cast<char *>(&size), sizeof size, write))
    transferAll(text.data(), size, write);
}

std::optional<llvm::json::Value> Channel::receive() const {
  const auto read = [&](char *bytes, size_t size) { return recv(socket_, bytes, size, 0); };
  size_t size = 0;
  if (!transferAll(reinterpret_cast<char *>(&size), sizeof size, read))
    return std::nullopt;
  std::string text(size, '\0');
  if (!transferAll(text.data(), size, read))
    return std::nullopt;
  return llvm::expectedToOptional(llvm::json::parse(text));
}

} // namespace cudalaunch
