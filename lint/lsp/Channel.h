// JSON values, each behind its size, between the server and a process of its own.
#pragma once

#include <llvm/Support/JSON.h>

namespace cudalaunch {

/// Does not own its socket.
class Channel {
public:
  explicit Channel(int socket = -1) : socket_(socket) {}

  int socket() const { return socket_; }
  /// A peer that is gone shows in `receive`.
  void send(const llvm::json::Value &message) const;
  /// Waits for the next message. Nothing when the peer is gone.
  std::optional<llvm::json::Value> receive() const;

private:
  int socket_;
};

} // namespace cudalaunch
