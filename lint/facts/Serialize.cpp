// The one place where the encoding of the facts is compiled.
#include "lint/facts/Encoding.h"
#include "lint/facts/Facts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>

namespace cudalaunch {

namespace zstd = llvm::compression::zstd;

// A run holds the facts of all files at once, and a template's instances are much alike.
std::string serialize(const FileFacts &facts) {
  const std::string plain = encode(facts);
  llvm::SmallVector<uint8_t> small;
  zstd::compress(llvm::arrayRefFromStringRef(plain), small, zstd::BestSpeedCompression);
  return encode(std::pair(plain.size(), llvm::toStringRef(small).str()));
}

std::optional<FileFacts> deserialize(std::string_view bytes) {
  const auto small = decode<std::pair<size_t, std::string>>(bytes);
  llvm::SmallVector<uint8_t> plain;
  if (!small || llvm::errorToBool(zstd::decompress(llvm::arrayRefFromStringRef(small->second),
                                                   plain, small->first)))
    return std::nullopt;
  return decode<FileFacts>(llvm::toStringRef(plain));
}

} // namespace cudalaunch
