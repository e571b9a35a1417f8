#include "lint/support/BuildId.h"

#include <elf.h>

#include <span>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name for the program's ELF header.
extern "C" const char __ehdr_start[];

namespace cudalaunch {

std::string buildId() {
  const auto &header = *reinterpret_cast<const Elf64_Ehdr *>(__ehdr_start);
  std::string notes;
  // The id is one of the notes, and they lie in the first segment, which is loaded as it is.
  for (const Elf64_Phdr &segment : std::span(
           reinterpret_cast<const Elf64_Phdr *>(__ehdr_start + header.e_phoff), header.e_phnum))
    if (segment.p_type == PT_NOTE)
      notes.append(__ehdr_start + segment.p_offset, segment.p_filesz);
  return notes;
}

} // namespace cudalaunch
