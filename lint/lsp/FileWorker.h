// A process that analyses one open file again and again. It holds the parse of the file's includes,
// and forks a worker for each text. All else that it has read is taken to stay as it is.
#pragma once

#include "lint/driver/Options.h"
#include "lint/lsp/Channel.h"
#include "lint/lsp/FileDiagnostics.h"

#include <sys/types.h>

namespace cudalaunch {

struct Assignment {
  std::string file;
  /// The texts that differ from the disk's, by real path.
  std::map<std::string, std::string> unsaved;
  std::map<std::string, std::string> uris;
};

class FileWorker {
public:
  FileWorker(Assignment assignment, const Options &options);
  FileWorker(const FileWorker &) = delete;
  FileWorker &operator=(const FileWorker &) = delete;
  ~FileWorker();

  /// Only when it is not busy.
  void ask(const std::string &text, bool hovers);
  /// Has it drop the text that it is working on. It still replies.
  void interrupt();
  bool isBusy() const { return isBusy_; }
  /// Can be read when the reply has come.
  int descriptor() const { return channel_.socket(); }

  struct Reply {
    /// Nothing after an interruption, or when the text's includes are not those that it has read.
    std::optional<FileDiagnostics> answer;
    /// Whether the next text needs a new analyst.
    bool hasEnded = false;
  };
  Reply receive();

private:
  pid_t process_ = -1;
  Channel channel_;
  bool isBusy_ = false, isInterrupted_ = false, hasReplied_ = false;
};

} // namespace cudalaunch
