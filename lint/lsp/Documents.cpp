#include "lint/lsp/Documents.h"

#include "lint/support/Paths.h"
#include "lint/support/TextFile.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/LSP/Protocol.h>
#include <llvm/Support/xxhash.h>

#include <poll.h>

namespace cudalaunch {
namespace {

using llvm::lsp::ErrorCode;

/// Each holds the AST of its file's includes.
constexpr size_t kMaxIdleAnalysts = 4;
/// Files are polled, since not every editor watches them, and none outside its project.
constexpr std::chrono::milliseconds kCheckInterval(300);

llvm::Error protocolError(const char *message, ErrorCode code) {
  return llvm::make_error<llvm::lsp::LSPError>(message, code);
}

llvm::sys::fs::file_status statusOf(const std::string &path) {
  llvm::sys::fs::file_status status;
  std::ignore = llvm::sys::fs::status(path, status);
  return status;
}

std::string diskStampOf(const std::string &path) {
  const llvm::sys::fs::file_status status = statusOf(path);
  return llvm::formatv("{0} {1}", status.getLastModificationTime().time_since_epoch().count(),
                       status.getSize());
}

} // namespace

void Documents::setText(const std::string &uri, const std::string &path, std::string text,
                        int64_t version) {
  const auto [entry, opened] = documents_.try_emplace(uri);
  Document &document = entry->second;
  document.path = realPath(path);
  document.isUnsaved = !opened || llvm::expectedToOptional(readTextFile(path)) != text;
  document.text = std::move(text);
  document.version = version;
  document.lastUse = ++uses_;
  document.answer.reset();
  dropRequests(document);
  if (document.worker)
    document.worker->interrupt();
}

void Documents::save(const std::string &uri) {
  if (const auto entry = documents_.find(uri); entry != documents_.end())
    entry->second.isUnsaved = false;
}

void Documents::close(const std::string &uri) {
  if (auto node = documents_.extract(uri)) {
    dropRequests(node.mapped());
    listener_(uri, std::nullopt, {});
  }
}

void Documents::closeAll() {
  for (auto &[uri, document] : std::exchange(documents_, {}))
    dropRequests(document);
}

void Documents::dropRequests(Document &document) {
  for (Request &request : std::exchange(document.requests, {}))
    request.then(protocolError("the text has changed", ErrorCode::ContentModified));
}

void Documents::request(const std::string &uri, llvm::json::Value id, bool needsHovers,
                        Continuation then) {
  const auto entry = documents_.find(uri);
  if (entry == documents_.end())
    return then(protocolError("the file is not open", ErrorCode::InvalidParams));
  // A fix for a header must not be offered for an older text of it.
  checkDependencies();
  entry->second.lastUse = ++uses_;
  entry->second.requests.push_back({std::move(id), needsHovers, std::move(then)});
  serveRequests(entry->second);
}

void Documents::cancel(const llvm::json::Value &id) {
  for (auto &[uri, document] : documents_) {
    const auto request = llvm::find_if(document.requests, [&](auto &one) { return one.id == id; });
    if (request != document.requests.end()) {
      request->then(protocolError("cancelled", ErrorCode::RequestCancelled));
      document.requests.erase(request);
    }
  }
}

void Documents::serveRequests(Document &document) {
  for (Request &request : std::exchange(document.requests, {})) {
    if (document.answer && (document.answer->hovers || !request.needsHovers))
      request.then(*document.answer);
    else
      document.requests.push_back(std::move(request));
  }
}

std::string Documents::stampOf(const std::string &path) const {
  for (const auto &[uri, document] : documents_)
    if (document.isUnsaved && document.path == path)
      return std::to_string(llvm::xxh3_64bits(document.text));
  return diskStampOf(path);
}

void Documents::checkDependencies() {
  lastCheck_ = std::chrono::steady_clock::now();
  for (auto &[uri, document] : documents_) {
    if (llvm::all_of(document.dependencies,
                     [&](const auto &file) { return stampOf(file.first) == file.second; }))
      continue;
    document.answer.reset();
    document.worker.reset();
  }
}

void Documents::startAnalyst(Document &document) {
  Assignment assignment{document.path, {}, {}};
  document.unsavedAtStart.clear();
  for (const auto &[uri, other] : documents_) {
    assignment.uris[other.path] = uri;
    if (other.isUnsaved) {
      assignment.unsaved[other.path] = other.text;
      document.unsavedAtStart[other.path] = stampOf(other.path);
    }
  }
  for (auto &[path, stamp] : document.dependencies)
    stamp = stampOf(path);
  document.analystStart = std::chrono::system_clock::now();
  document.worker = std::make_unique<FileWorker>(std::move(assignment), options_);
}

void Documents::dispatch() {
  std::vector<Document *> latestFirst;
  unsigned busy = 0;
  for (auto &[uri, document] : documents_) {
    if (document.worker && document.worker->isBusy())
      ++busy;
    else
      latestFirst.push_back(&document);
  }
  std::ranges::sort(latestFirst, std::greater(), &Document::lastUse);
  size_t idle = 0;
  for (Document *document : latestFirst) {
    // The file that is being edited does not wait for the others.
    if ((!document->answer || !document->requests.empty()) &&
        (busy < options_.workers.count || document->lastUse == uses_)) {
      if (!document->worker)
        startAnalyst(*document);
      document->worker->ask(document->text,
                            llvm::any_of(document->requests, std::mem_fn(&Request::needsHovers)));
      ++busy;
    } else if (document->worker && ++idle > kMaxIdleAnalysts) {
      document->worker.reset();
    }
  }
}

void Documents::collect(const std::string &uri, Document &document) {
  auto [answer, hasEnded] = document.worker->receive();
  if (hasEnded)
    document.worker.reset();
  if (!answer)
    return;
  // An analysis that failed names no dependencies, and one of the old ones may be the cause.
  if (answer->dependencies.empty()) {
    answer->hovers.emplace();
  } else {
    auto known = std::exchange(document.dependencies, {});
    known.insert(document.unsavedAtStart.begin(), document.unsavedAtStart.end());
    for (const std::string &path : answer->dependencies) {
      const auto written = statusOf(path).getLastModificationTime();
      const bool mayBeNewer =
          written >= document.analystStart && written <= std::chrono::system_clock::now();
      document.dependencies[path] =
          known.try_emplace(path, mayBeNewer ? "" : diskStampOf(path)).first->second;
    }
  }
  if (!document.answer)
    listener_(uri, document.version, *answer);
  document.answer = std::move(answer);
  serveRequests(document);
}

void Documents::workUntilInput(int descriptor) {
  // What the editor has already sent may make an analysis needless.
  for (pollfd input{descriptor, POLLIN, 0}; poll(&input, 1, 0) <= 0;) {
    if (std::chrono::steady_clock::now() - lastCheck_ >= kCheckInterval)
      checkDependencies();
    dispatch();
    std::vector<pollfd> waits;
    for (const auto &[uri, document] : documents_) {
      const bool isBusy = document.worker && document.worker->isBusy();
      waits.push_back({isBusy ? document.worker->descriptor() : -1, POLLIN, 0});
    }
    waits.push_back(input);
    if (poll(waits.data(), waits.size(), static_cast<int>(kCheckInterval.count())) <= 0 ||
        waits.back().revents != 0)
      continue;
    for (auto [wait, entry] : llvm::zip(waits, documents_))
      if (wait.revents != 0)
        collect(entry.first, entry.second);
  }
}

} // namespace cudalaunch
