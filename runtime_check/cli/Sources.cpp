#include "runtime_check/cli/Sources.h"

#include "lint/support/KernelText.h"
#include "runtime_check/core/Names.h"
#include "runtime_check/core/Support.h"

#include <deque>
#include <set>

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kMaxFileBytes = 8 << 20, kMaxBytes = 256 << 20;

/// Such folders hold many files, and seldom the project's own.
bool isForeign(const fs::path &folder) {
  const std::string name = folder.filename();
  return name.starts_with('.') || name == "site-packages" || name == "node_modules";
}

} // namespace

bool isSourceFile(const fs::path &path) {
  static const std::set<fs::path> kExtensions = {".cu", ".cuh", ".h", ".hpp", ".py"};
  return kExtensions.contains(path.extension());
}

Sources readSources(const std::vector<std::string> &paths, size_t maxEntries) {
  Sources sources;
  uintmax_t bytes = 0;
  std::error_code error;
  const auto read = [&](const fs::path &file) {
    // What is no regular file has the largest size.
    if (fs::file_size(file, error) > kMaxFileBytes)
      return;
    try {
      std::string text = readFile(file);
      bytes += text.size();
      if (text.find("__global__") != std::string::npos)
        sources.texts.push_back(std::move(text));
    } catch (const Error &) {
      return;
    }
  };

  std::deque<fs::path> folders;
  for (const std::string &path : paths)
    if (fs::is_directory(path, error))
      folders.emplace_back(path);
    else
      read(path);
  for (size_t entries = 0; !folders.empty(); folders.pop_front())
    for (fs::directory_iterator entry(folders.front(), error), end; entry != end;
         entry.increment(error)) {
      if (++entries > maxEntries || bytes > kMaxBytes) {
        sources.complete = false;
        return sources;
      }
      if (!entry->is_directory(error)) {
        if (isSourceFile(*entry))
          read(*entry);
      } else if (!entry->is_symlink(error) && !isForeign(*entry)) {
        folders.push_back(*entry);
      }
    }
  return sources;
}

std::vector<std::string> Sources::definitionsOf(const std::string &symbol) const {
  const std::string name = baseName(plainName(symbol));
  std::set<std::string> hashes;
  for (const std::string &text : texts)
    for (std::string &hash : definitionHashes(text, name))
      hashes.insert(std::move(hash));
  return {hashes.begin(), hashes.end()};
}

} // namespace cudalaunch::check
