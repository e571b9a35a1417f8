// The open files: which need analysing, and which answers still hold.
#pragma once

#include "lint/lsp/FileWorker.h"

#include <llvm/ADT/FunctionExtras.h>
#include <llvm/Support/Chrono.h>

namespace cudalaunch {

class Documents {
public:
  /// Hears of each new answer. A file that is closed gets an empty one, without a version.
  using Listener = std::function<void(const std::string &uri, std::optional<int64_t> version,
                                      const FileDiagnostics &)>;
  /// An error is the protocol's own.
  using Continuation = llvm::unique_function<void(llvm::Expected<const FileDiagnostics &>)>;

  Documents(const Options &options, Listener listener)
      : options_(options), listener_(std::move(listener)) {}

  /// Opens the file if it is not open.
  void setText(const std::string &uri, const std::string &path, std::string text, int64_t version);
  void save(const std::string &uri);
  void close(const std::string &uri);
  /// Tells the listener nothing.
  void closeAll();

  /// Continues once there is an answer for the present text, or with an error if the text changes.
  void request(const std::string &uri, llvm::json::Value id, bool needsHovers, Continuation then);
  void cancel(const llvm::json::Value &id);

  /// Drops the answers that depend on a file which has changed, on disk or in the editor.
  void checkDependencies();

  /// Analyses until `descriptor` can be read.
  void workUntilInput(int descriptor);

private:
  struct Request {
    llvm::json::Value id;
    bool needsHovers;
    Continuation then;
  };
  struct Document {
    std::string path, text;
    int64_t version = 0;
    bool isUnsaved = false;
    /// Grows with each use, so that the latest goes first and keeps its analyst.
    uint64_t lastUse = 0;
    std::optional<FileDiagnostics> answer;
    std::vector<Request> requests;
    std::unique_ptr<FileWorker> worker;
    llvm::sys::TimePoint<> analystStart;
    /// How each file stood when the analyst read it.
    std::map<std::string, std::string> dependencies, unsavedAtStart;
  };

  std::string stampOf(const std::string &path) const;
  void dropRequests(Document &document);
  void startAnalyst(Document &document);
  void dispatch();
  void collect(const std::string &uri, Document &document);
  void serveRequests(Document &document);

  const Options &options_;
  Listener listener_;
  /// By URI.
  std::map<std::string, Document> documents_;
  uint64_t uses_ = 0;
  std::chrono::steady_clock::time_point lastCheck_;
};

} // namespace cudalaunch
