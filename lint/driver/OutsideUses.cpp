#include "lint/driver/OutsideUses.h"

#include "lint/support/Paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace cudalaunch {
namespace {

std::string textOf(const std::string &file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

bool definesMain(llvm::StringRef text) {
  for (size_t at = text.find("main"); at != llvm::StringRef::npos; at = text.find("main", at + 1))
    if (const llvm::StringRef before = text.take_front(at).rtrim();
        before.size() < at && before.ends_with("int") &&
        text.substr(at + 4).ltrim().starts_with('('))
      return true;
  return false;
}

llvm::StringRef unqualified(llvm::StringRef name) {
  name = name.split('<').first;
  return name.substr(name.rfind(':') + 1);
}

/// Whether the text calls a function of that name, and leaves its body to another file.
bool callsOut(llvm::StringRef text, llvm::StringRef name) {
  const llvm::Regex definition("[^[:alnum:]_]" + llvm::Regex::escape(name) +
                               "[[:space:]]*\\([^;{}()]*\\)[[:space:]]*\\{");
  return (text.contains(name.str() + "(") || text.contains(name.str() + " (")) &&
         llvm::none_of(llvm::split(text, ';'), [&](llvm::StringRef part) {
           return part.contains(name) && definition.match(part);
         });
}

bool definesKernel(llvm::StringRef text, llvm::StringRef name) {
  const llvm::Regex definition("__global__[^;{}]*[^[:alnum:]_]" + llvm::Regex::escape(name) +
                               "[[:space:]]*\\([^;{}]*\\{");
  // llvm::Regex is too slow for whole files.
  return llvm::any_of(llvm::split(text, ';'), [&](llvm::StringRef part) {
    return part.contains(name) && definition.match(part.substr(part.find("__global__")));
  });
}

/// Whether the file has a `main`, and either a kernel of its own or no way to the one in `home`,
/// which cannot be linked with it.
bool isOtherProgram(const std::string &file, const std::string &home, llvm::StringRef name) {
  constexpr std::array kLoaders{"cuModule", "cudaModule", "cuLibrary", "cudaLibrary", "dlopen"};
  const std::string text = textOf(file);
  return definesMain(text) &&
         (definesKernel(text, name) ||
          (definesMain(textOf(home)) && llvm::none_of(kLoaders, [&](const char *loader) {
             return llvm::StringRef(text).contains(loader);
           })));
}

} // namespace

std::optional<std::string> findOutsideUse(const Fix &fix, llvm::ArrayRef<PackedUnit> units,
                                          Disk &disk) {
  const std::string &edited = fix.edits.front().target.location.file;
  Project &project = disk.projectOf(edited);
  for (const Edit &edit : fix.edits)
    for (const std::string &includer : project.findIncluders(edit.target.location.file))
      if (llvm::none_of(units,
                        [&](const PackedUnit &unit) { return unit.path == realPath(includer); }))
        return includer;
  if (!fix.sharedKernel)
    return std::nullopt;
  // A launch in a unit that does not hold the kernel is compared with the kernel as it was.
  const auto &[place, qualified] = *fix.sharedKernel;
  const llvm::StringRef name = unqualified(qualified);
  for (const std::string &file : project.findMentions(name))
    if (!isOtherProgram(file, place.file, name) &&
        llvm::none_of(units, [&](const PackedUnit &unit) {
          return reads(unit, place.file) && reads(unit, realPath(file));
        }))
      return file;
  return std::nullopt;
}

std::optional<std::string> findOutsideCaller(const FileFacts &facts, Disk &disk) {
  if (!facts.isWholeProgram)
    return std::nullopt;
  for (const HostFunction &function : facts.functions) {
    if (!function.isExternal || !function.leadsToLaunch || function.isMain)
      continue;
    const llvm::StringRef name = unqualified(llvm::StringRef(function.key).split('(').first);
    for (const std::string &file : disk.projectOf(facts.path).findMentions(name))
      if (llvm::is_contained({".c", ".cc", ".cpp", ".cxx", ".cu"},
                             llvm::sys::path::extension(file)) &&
          !llvm::is_contained(facts.includes, realPath(file)))
        if (const std::string text = textOf(file); !definesMain(text) && callsOut(text, name))
          return file;
  }
  return std::nullopt;
}

bool hasOtherDefinition(const Kernel &kernel, Disk &disk) {
  const llvm::StringRef name = unqualified(kernel.name);
  return llvm::any_of(disk.projectOf(kernel.location.file).findMentions(name),
                      [&](const std::string &file) {
                        if (realPath(file) == kernel.location.file)
                          return false;
                        const std::string text = textOf(file);
                        return definesKernel(text, name) && !definesMain(text);
                      });
}

std::optional<std::string> findRivalHeader(const PackedUnit &unit, Disk &disk) {
  for (const std::string &header : unit.facts.includes)
    for (const std::string &rival : disk.projectOf(unit.path).findNamesakes(header))
      if (header != unit.path && distance(unit.path, rival) == distance(unit.path, header) &&
          !reads(unit, realPath(rival)) && textOf(rival) != textOf(header))
        return rival;
  return std::nullopt;
}

} // namespace cudalaunch
