#include "runtime_check/core/Elf.h"

#include "runtime_check/core/Support.h"

#include <cstring>
#include <elf.h>

namespace cudalaunch::check {
namespace {

std::string_view slice(std::string_view bytes, size_t offset, size_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw Error("an ELF file is cut short");
  return bytes.substr(offset, size);
}

template <class T> T recordAt(std::string_view bytes, size_t offset) {
  T record;
  memcpy(&record, slice(bytes, offset, sizeof record).data(), sizeof record);
  return record;
}

std::string_view stringAt(std::string_view table, size_t offset) {
  return slice(table, offset, table.find('\0', offset) - offset);
}

struct Sections {
  std::string_view image;
  std::vector<Elf64_Shdr> headers;
  std::string_view names;

  explicit Sections(std::string_view bytes) : image(bytes) {
    if (!image.starts_with(ELFMAG))
      throw Error("not an ELF file");
    const auto file = recordAt<Elf64_Ehdr>(image, 0);
    // Numbers too large for the file's header are kept in the first section's.
    const auto first = recordAt<Elf64_Shdr>(image, file.e_shoff);
    for (size_t i = 0; i < (file.e_shnum ? file.e_shnum : first.sh_size); ++i)
      headers.push_back(recordAt<Elf64_Shdr>(image, file.e_shoff + i * sizeof(Elf64_Shdr)));
    names = contents(headers.at(file.e_shstrndx == SHN_XINDEX ? first.sh_link : file.e_shstrndx));
  }

  std::string_view contents(const Elf64_Shdr &header) const {
    return slice(image, header.sh_offset, header.sh_size);
  }
};

} // namespace

std::vector<ElfSymbol> elfSymbols(std::string_view image) {
  const Sections sections(image);
  std::vector<ElfSymbol> symbols;
  for (const Elf64_Shdr &header : sections.headers) {
    if (header.sh_type != SHT_SYMTAB)
      continue;
    const std::string_view table = sections.contents(header);
    const std::string_view names = sections.contents(sections.headers.at(header.sh_link));
    for (size_t offset = 0; offset < table.size(); offset += sizeof(Elf64_Sym)) {
      const auto symbol = recordAt<Elf64_Sym>(table, offset);
      const int type = ELF64_ST_TYPE(symbol.st_info);
      if (type != STT_SECTION && symbol.st_shndx < sections.headers.size())
        symbols.push_back({stringAt(names, symbol.st_name),
                           stringAt(sections.names, sections.headers[symbol.st_shndx].sh_name),
                           type == STT_FUNC, symbol.st_size});
    }
  }
  return symbols;
}

std::string_view elfSection(std::string_view image, std::string_view name) {
  const Sections sections(image);
  for (const Elf64_Shdr &header : sections.headers)
    if (stringAt(sections.names, header.sh_name) == name)
      return sections.contents(header);
  return {};
}

} // namespace cudalaunch::check
