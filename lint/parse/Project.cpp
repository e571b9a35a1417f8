#include "lint/parse/Project.h"

#include "lint/parse/TokenPasting.h"
#include "lint/support/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <set>

namespace cudalaunch {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

// A file in a home folder has no project, and listing everything around it would take minutes.
constexpr size_t kMaxEntries = 200'000;

std::string withSlashes(llvm::StringRef spelling) {
  return path::convert_to_slash(spelling, path::Style::windows);
}

std::string nameKey(llvm::StringRef file) { return path::filename(file).lower(); }

bool holdsNameOrSymbol(llvm::StringRef text, llvm::StringRef name) {
  const std::string length = std::to_string(name.size());
  for (size_t at = text.find(name); at != llvm::StringRef::npos; at = text.find(name, at + 1)) {
    llvm::StringRef before = text.take_front(at);
    before = before.take_back(llvm::find_if_not(llvm::reverse(before), isInWord) - before.rbegin());
    if (before.empty() ? text.substr(at + name.size(), 1).take_while(isInWord).empty()
                       : before.consume_back(length) && before.contains("_Z"))
      return true;
  }
  return false;
}

} // namespace

void Project::listFiles() {
  if (std::exchange(listed_, true))
    return;
  std::vector<std::string> folders{root_};
  size_t entries = 0;
  for (size_t next = 0; next < folders.size() && entries < kMaxEntries; ++next) {
    std::error_code error;
    for (fs::directory_iterator entry(folders[next], error, false), end; entry != end && !error;
         entry.increment(error), ++entries) {
      const llvm::StringRef name = path::filename(entry->path());
      // An installed package's headers are not the project's, and need flags of their own.
      if (name.starts_with(".") || name == "site-packages" || name == "node_modules")
        continue;
      if (entry->type() == fs::file_type::directory_file)
        folders.push_back(entry->path());
      else
        files_[name.lower()].push_back(entry->path());
    }
  }
}

std::optional<std::string> Project::findHeader(llvm::StringRef spelling, llvm::StringRef from) {
  listFiles();
  const std::string slashed = withSlashes(spelling);
  llvm::StringRef tail = slashed;
  while (tail.consume_front("../") || tail.consume_front("./") || tail.consume_front("/")) {
  }
  const std::string suffix = "/" + tail.str();
  std::optional<std::tuple<bool, int, std::string>> best;
  for (const std::string &file : files_.lookup(nameKey(tail))) {
    const std::tuple rank(!file.ends_with(suffix), distance(from, file), file);
    if (llvm::StringRef(file).ends_with_insensitive(suffix) && (!best || rank < *best))
      best = rank;
  }
  return best ? std::optional(std::get<2>(*best)) : std::nullopt;
}

void Project::readIncludes() {
  if (includers_)
    return;
  listFiles();
  auto &includers = includers_.emplace();
  const llvm::Regex directive(R"(#[[:blank:]]*include[[:blank:]]*["<]([^">]+)[">])");
  for (const auto &[name, files] : files_) {
    if (!isCudaSource(name) && !isCudaHeader(name) && !name.ends_with(".h") &&
        !name.ends_with(".hpp"))
      continue;
    for (const std::string &file : files) {
      const auto buffer = llvm::MemoryBuffer::getFile(file);
      llvm::StringRef rest = buffer ? (*buffer)->getBuffer() : "";
      while (!(rest = rest.substr(rest.find('#'))).empty()) {
        const auto [line, after] = rest.split('\n');
        llvm::SmallVector<llvm::StringRef, 2> match;
        if (line.contains("include") && directive.match(line, &match))
          includers[nameKey(withSlashes(match[1]))].emplace_back(file, match[1].str());
        rest = after;
      }
    }
  }
}

std::vector<std::string> Project::findIncluders(const std::string &file) {
  readIncludes();
  std::vector<std::string> headers{file};
  std::set<std::string> seen{file};
  std::vector<std::string> sources;
  for (size_t next = 0; next < headers.size() && includers_; ++next) {
    for (const auto &[includer, spelling] : includers_->lookup(nameKey(headers[next]))) {
      if (findHeader(spelling, includer) != headers[next] || !seen.insert(includer).second)
        continue;
      (isCudaSource(includer) ? sources : headers).push_back(includer);
    }
  }
  std::ranges::sort(sources, {}, [&](const std::string &source) {
    return std::pair(distance(file, source), source);
  });
  return sources;
}

std::vector<std::string> Project::findNamesakes(const std::string &file) {
  listFiles();
  std::vector<std::string> others = files_.lookup(nameKey(file));
  std::erase_if(others, [&](const std::string &other) { return realPath(other) == file; });
  return others;
}

std::vector<std::string> Project::findMentions(llvm::StringRef name) {
  listFiles();
  std::vector<std::string> found;
  for (const auto &[key, files] : files_)
    if (llvm::is_contained({".cu", ".cuh",  ".h",   ".hh",  ".hpp", ".hxx", ".inl", ".inc",
                            ".c",  ".cc",   ".cpp", ".cxx", ".py",  ".pyx", ".rs",  ".go",
                            ".jl", ".java", ".cs",  ".m",   ".f90", ".cuf"},
                           path::extension(key)))
      llvm::copy_if(files, std::back_inserter(found), [&](const std::string &file) {
        const auto buffer = llvm::MemoryBuffer::getFile(file);
        const std::string_view text = buffer ? (*buffer)->getBuffer() : "";
        return holdsNameOrSymbol(text, name) || ((text.find("##") != std::string_view::npos ||
                                                  text.find("<<<") != std::string_view::npos) &&
                                                 mayPaste(text, name));
      });
  llvm::sort(found);
  return found;
}

} // namespace cudalaunch
