#include "lint/driver/OutsideUses.h"

#include "lint/support/Paths.h"

#include <llvm/Support/Regex.h>

namespace cudalaunch {
namespace {

/// With a `main` beside it, the file is another program.
bool definesKernel(const std::string &file, llvm::StringRef name) {
  const llvm::Regex definition("__global__[^;{}]*[^[:alnum:]_]" + llvm::Regex::escape(name) +
                               "[[:space:]]*\\([^;{}]*\\{");
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  return buffer && definition.match((*buffer)->getBuffer()) &&
         llvm::Regex("int[[:space:]]+main[[:space:]]*\\(").match((*buffer)->getBuffer());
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
  const llvm::StringRef name = llvm::StringRef(qualified).substr(qualified.rfind(':') + 1);
  for (const std::string &file : project.findMentions(name))
    if (!definesKernel(file, name) && llvm::none_of(units, [&](const PackedUnit &unit) {
          return reads(unit, place.file) && reads(unit, realPath(file));
        }))
      return file;
  return std::nullopt;
}

} // namespace cudalaunch
