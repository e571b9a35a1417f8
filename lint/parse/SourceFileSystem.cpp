#include "lint/parse/SourceFileSystem.h"

#include "lint/parse/Embedded.h"
#include "lint/parse/LargeLibraries.h"
#include "lint/parse/LaunchBrackets.h"
#include "lint/parse/Project.h"
#include "lint/support/Paths.h"

namespace cudalaunch {
namespace {

namespace vfs = llvm::vfs;

class SourceFile : public vfs::File {
public:
  SourceFile(std::unique_ptr<vfs::File> file, bool redirected)
      : file_(std::move(file)), redirected_(redirected) {}

  llvm::ErrorOr<vfs::Status> status() override {
    llvm::ErrorOr<vfs::Status> status = file_->status();
    // Under its real name, a found header's own includes start from its folder.
    if (status)
      status->ExposesExternalVFSPath = redirected_;
    return status;
  }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const llvm::Twine &name, int64_t size, bool terminated, bool isVolatile) override {
    auto buffer = file_->getBuffer(name, size, terminated, isVolatile);
    if (buffer)
      if (const std::optional<std::string> joined = joinLaunchBrackets((*buffer)->getBuffer()))
        return llvm::MemoryBuffer::getMemBufferCopy(*joined, name);
    return buffer;
  }

  std::error_code close() override { return file_->close(); }

private:
  std::unique_ptr<vfs::File> file_;
  bool redirected_;
};

/// Is listed as empty, since a file system in memory would hash all its bytes.
class LayerFile : public SourceFile {
public:
  LayerFile(std::unique_ptr<vfs::File> file, llvm::StringRef ast)
      : SourceFile(std::move(file), false), ast_(ast) {}

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &, int64_t, bool,
                                                               bool) override {
    return llvm::MemoryBuffer::getMemBuffer(ast_, "", false);
  }

private:
  llvm::StringRef ast_;
};

class SourceFileSystem : public vfs::ProxyFileSystem {
public:
  SourceFileSystem(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files, const std::string &mainFile,
                   const ParseOptions &options, llvm::ArrayRef<ChainedPch> pchs, Tracer &tracer)
      : ProxyFileSystem(std::move(files)), mainFile_(mainFile), unsaved_(options.unsaved),
        project_((options.disk ? *options.disk : ownDisk_).projectOf(mainFile)), tracer_(tracer) {
    for (const auto [index, pch] : llvm::enumerate(pchs))
      layers_[layerPath(index)] = pch.ast;
  }

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    const std::string name = path.str();
    if (!name.starts_with(kProjectFolder))
      return ProxyFileSystem::status(storedName(name));
    if (auto file = openFileForRead(name))
      return (*file)->status();
    // Clang asks for a header's folders before the header.
    return vfs::Status(name, vfs::getNextVirtualUniqueID(), {}, 0, 0, 0,
                       llvm::sys::fs::file_type::directory_file, llvm::sys::fs::all_read);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    std::optional<std::string> name = path.str();
    const bool redirected = name->starts_with(kProjectFolder);
    if (redirected)
      name = resolve(llvm::StringRef(*name).substr(kProjectFolder.size() + 1));
    if (!name)
      return std::make_error_code(std::errc::no_such_file_or_directory);
    auto file = ProxyFileSystem::openFileForRead(storedName(*name));
    if (file && layers_.contains(*name))
      return std::make_unique<LayerFile>(std::move(*file), layers_.at(*name));
    if (!file || (name->starts_with(kEmbeddedRoot) && !redirected))
      return file;
    return std::make_unique<SourceFile>(std::move(*file), redirected);
  }

private:
  /// An unsaved text lies under its file's real path only.
  std::string storedName(const std::string &name) const {
    const std::string real = unsaved_.empty() ? name : realPath(name);
    return unsaved_.contains(real) ? real : name;
  }

  std::optional<std::string> resolve(llvm::StringRef spelling) {
    if (const llvm::StringRef standIn = standInForTorch(spelling); !standIn.empty())
      return std::string(kEmbeddedRoot) + standIn.str();
    return spelling.contains('.') ? tracer_.findHeader(project_, spelling, mainFile_)
                                  : std::nullopt;
  }

  std::string mainFile_;
  const std::map<std::string, std::string_view> &unsaved_;
  llvm::StringMap<llvm::StringRef> layers_;
  Disk ownDisk_;
  Project &project_;
  Tracer &tracer_;
};

} // namespace

std::string layerPath(size_t index) {
  return (llvm::Twine(kEmbeddedRoot) + "layer" + llvm::Twine(index)).str();
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> sourceFileSystem(const std::string &mainFile,
                                                           const ParseOptions &options,
                                                           llvm::ArrayRef<ChainedPch> pchs,
                                                           Tracer &tracer) {
  const auto embedded = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  const auto add = [&](std::span<const EmbeddedFile> files, const char *folder) {
    for (const auto &[name, text] : files)
      embedded->addFile(llvm::Twine(kEmbeddedRoot) + folder + name, 0,
                        llvm::MemoryBuffer::getMemBuffer(text));
  };
  add(ownHeaders(), "");
  add(clangHeaders(), "clang/include/");
  for (size_t index = 0; index < pchs.size(); ++index)
    embedded->addFile(layerPath(index), 0, llvm::MemoryBuffer::getMemBuffer(""));
  for (const auto &[path, text] : options.unsaved)
    embedded->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(text));
  const auto files = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(tracer.fileSystem());
  files->pushOverlay(embedded);
  return llvm::makeIntrusiveRefCnt<SourceFileSystem>(files, mainFile, options, pchs, tracer);
}

} // namespace cudalaunch
