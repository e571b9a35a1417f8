#include "lint/support/Cache.h"

#include "lint/support/BuildId.h"
#include "lint/support/Hash.h"
#include "lint/support/WholeFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>

#include <bit>
#include <cstring>

namespace cudalaunch {
namespace {

namespace fs = llvm::sys::fs;

/// A file holds the body, the head, and this.
struct Trailer {
  uint64_t bodyBytes = 0, checksum = 0;
};

uint64_t checksumOf(std::string_view name, std::string_view head, uint64_t bodyHash) {
  return mixHash(mixHash(hashText(name), hashText(head)), bodyHash);
}

llvm::sys::TimePoint<> timeOf(const std::string &folder) {
  fs::file_status status;
  return fs::status(folder, status) ? llvm::sys::TimePoint<>() : status.getLastModificationTime();
}

} // namespace

std::string digestOf(std::string_view bytes) {
  return llvm::toHex(std::bit_cast<std::array<uint8_t, 16>>(
                         llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes))),
                     true);
}

Cache::Cache(std::string folder, uint64_t maxBytes)
    : folder_(std::move(folder)), build_(buildId()), maxBytes_(maxBytes) {
  // Entries hold pieces of the user's sources.
  isWritable_ = !fs::create_directories(folder_, true, fs::owner_all) &&
                fs::is_directory(folder_) && fs::can_write(folder_);
  lastWritten_ = timeOf(folder_);
}

std::string Cache::nameFor(std::string_view key) const {
  // LLVM's pruning touches no file whose name starts otherwise, so any folder is safe to name.
  return "/llvmcache-" + digestOf(build_ + digestOf(key));
}

std::optional<Cache::Entry> Cache::find(std::string_view key) const {
  const std::string name = nameFor(key);
  auto file = llvm::MemoryBuffer::getFile(folder_ + name, false, false);
  if (!file || (*file)->getBufferSize() < sizeof(Trailer))
    return std::nullopt;
  const llvm::StringRef parts = (*file)->getBuffer().drop_back(sizeof(Trailer));
  Trailer trailer;
  std::memcpy(&trailer, parts.end(), sizeof(Trailer));
  Entry entry{std::move(*file), parts.substr(trailer.bodyBytes),
              parts.take_front(trailer.bodyBytes)};
  entry.bodyHash = hashText(entry.body);
  if (trailer.checksum != checksumOf(name, entry.head, entry.bodyHash))
    return std::nullopt;
  return entry;
}

void Cache::store(std::string_view key, std::string_view head, std::string_view body) const {
  const std::string name = nameFor(key);
  const auto trailer = std::bit_cast<std::array<char, sizeof(Trailer)>>(
      Trailer{body.size(), checksumOf(name, head, hashText(body))});
  llvm::consumeError(
      writeWholeFile(folder_ + name, {body, head, {trailer.data(), trailer.size()}}));
}

void Cache::prune() const {
  if (isWritable_ && timeOf(folder_) != lastWritten_)
    llvm::pruneCache(folder_, {.Interval = std::chrono::seconds(0),
                               .Expiration = std::chrono::days(30),
                               .MaxSizeBytes = maxBytes_,
                               .MaxSizeFiles = 20'000});
}

} // namespace cudalaunch
