#include "lint/parse/Trace.h"

#include "lint/facts/Encoding.h"
#include "lint/parse/Embedded.h"
#include "lint/support/ProjectRoot.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace cudalaunch {
namespace {

namespace vfs = llvm::vfs;

constexpr uint64_t kAbsent = 0, kFolder = 1;

uint64_t presenceOf(const llvm::ErrorOr<vfs::Status> &status, const std::string &path) {
  if (!status)
    return kAbsent;
  return status->isDirectory() ? kFolder : hashText(realPath(path));
}

uint64_t contentOf(const llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> &buffer) {
  return buffer ? hashText((*buffer)->getBuffer()) : kAbsent;
}

uint64_t listingOf(const std::string &folder) {
  uint64_t names = 0;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(folder, error, false), end; entry != end && !error;
       entry.increment(error))
    names ^= hashText(entry->path());
  return names;
}

uint64_t ask(Probe::Kind kind, const std::string &path) {
  if (kind == Probe::Kind::Presence)
    return presenceOf(vfs::getRealFileSystem()->status(path), path);
  return kind == Probe::Kind::Content ? contentOf(llvm::MemoryBuffer::getFile(path, false, false))
                                      : listingOf(path);
}

/// Hashes the very bytes that Clang gets, so an edit during the run cannot go unnoticed.
class TracedFile : public vfs::File {
public:
  TracedFile(std::unique_ptr<vfs::File> file, std::string path, std::set<Probe> &probes)
      : file_(std::move(file)), path_(std::move(path)), probes_(probes) {}

  llvm::ErrorOr<vfs::Status> status() override { return file_->status(); }
  std::error_code close() override { return file_->close(); }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const llvm::Twine &name, int64_t size, bool terminated, bool isVolatile) override {
    auto buffer = file_->getBuffer(name, size, terminated, isVolatile);
    probes_.insert({Probe::Kind::Content, path_, contentOf(buffer)});
    return buffer;
  }

private:
  std::unique_ptr<vfs::File> file_;
  std::string path_;
  std::set<Probe> &probes_;
};

class TracedFileSystem : public vfs::ProxyFileSystem {
public:
  explicit TracedFileSystem(std::set<Probe> &probes)
      : ProxyFileSystem(vfs::getRealFileSystem()), probes_(probes) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    llvm::ErrorOr<vfs::Status> status = ProxyFileSystem::status(path);
    notePresence(path.str(), status);
    return status;
  }

  bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    notePresence(path.str(), file ? (*file)->status() : file.getError());
    if (!file)
      return file;
    return std::make_unique<TracedFile>(std::move(*file), path.str(), probes_);
  }

  vfs::directory_iterator dir_begin(const llvm::Twine &folder, std::error_code &error) override {
    probes_.insert({Probe::Kind::Listing, folder.str(), listingOf(folder.str())});
    return ProxyFileSystem::dir_begin(folder, error);
  }

private:
  void notePresence(const std::string &path, const llvm::ErrorOr<vfs::Status> &status) {
    if (!path.starts_with(kEmbeddedRoot))
      probes_.insert({Probe::Kind::Presence, path, presenceOf(status, path)});
  }

  std::set<Probe> &probes_;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> Tracer::fileSystem() {
  return llvm::makeIntrusiveRefCnt<TracedFileSystem>(probes_);
}

std::optional<std::string> Tracer::findHeader(Project &project, llvm::StringRef spelling,
                                              const std::string &from) {
  return nearest_[spelling.str()] = project.findHeader(spelling, from);
}

Trace Tracer::trace() const { return {encode(probes_), nearest_}; }

Project &Disk::projectOf(const std::string &file) {
  Project *&project = projectsByFolder_[llvm::sys::path::parent_path(file)];
  if (!project) {
    const std::string root = projectRootOf(file);
    project = &projects_.try_emplace(root, root).first->second;
  }
  return *project;
}

bool Disk::confirms(std::string_view probes) {
  const std::optional<std::vector<Probe>> decoded = decode<std::vector<Probe>>(probes);
  return decoded && llvm::all_of(*decoded, [&](const Probe &probe) {
           const auto [known, isNew] =
               answers_.at(static_cast<size_t>(probe.kind)).try_emplace(probe.path);
           if (isNew)
             known->second = ask(probe.kind, probe.path);
           return known->second == probe.answer;
         });
}

bool Disk::confirms(const Trace &trace, const std::string &file) {
  const auto [verdict, isNew] = verdicts_.try_emplace(hashText(trace.probes));
  if (isNew)
    verdict->second = confirms(trace.probes);
  return verdict->second && llvm::all_of(trace.nearest, [&](const auto &search) {
           return projectOf(file).findHeader(search.first, file) == search.second;
         });
}

} // namespace cudalaunch
