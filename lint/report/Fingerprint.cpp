#include "lint/report/Fingerprint.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MD5.h>

namespace cudalaunch {

Fingerprint fingerprintOf(const Finding &finding, const std::string &folder, SourceLines &sources) {
  std::string code = sources.lineAt(finding.location).split("//").first.str();
  std::erase_if(code, llvm::isSpace);
  return {printable(relativePath(finding.location.file, folder)), finding.rule,
          printable(finding.kernel), printable(code)};
}

std::vector<std::string> uniqueHashes(llvm::ArrayRef<Finding> findings, const std::string &folder,
                                      SourceLines &sources) {
  std::map<Fingerprint, int> seen;
  std::vector<std::string> hashes;
  for (const Finding &finding : findings) {
    const Fingerprint print = fingerprintOf(finding, folder, sources);
    const std::string text = llvm::formatv("{0}\n{1}\n{2}\n{3}\n{4}", print.file, print.rule,
                                           print.kernel, print.code, seen[print]++);
    hashes.push_back(llvm::toHex(llvm::MD5::hash(llvm::arrayRefFromStringRef(text)), true));
  }
  return hashes;
}

std::vector<std::string> lineHashesOf(const std::string &file) {
  // A polynomial in the next 100 UTF-16 units that are no spaces or tabs, with LF for any line end.
  constexpr size_t kUnits = 100;
  constexpr uint64_t kBase = 37;
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  const llvm::StringRef bytes = buffer ? (*buffer)->getBuffer() : "";
  llvm::SmallVector<llvm::UTF16> all, units;
  llvm::convertUTF8ToUTF16String(
      llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes), all);
  std::vector<size_t> starts{0};
  for (const auto [index, unit] : llvm::enumerate(all)) {
    if (unit == ' ' || unit == '\t' || (unit == '\n' && index > 0 && all[index - 1] == '\r'))
      continue;
    if (units.emplace_back(unit == '\r' ? '\n' : unit) == '\n')
      starts.push_back(units.size());
  }
  units.push_back(UINT16_MAX);
  units.append(kUnits, 0);
  std::map<uint64_t, int> seen;
  std::vector<std::string> hashes;
  for (const size_t start : starts) {
    uint64_t hash = 0;
    for (const llvm::UTF16 unit : llvm::ArrayRef(units).slice(start, kUnits))
      hash = hash * kBase + unit;
    hashes.push_back(llvm::utohexstr(hash, true) + ":" + std::to_string(++seen[hash]));
  }
  return hashes;
}

} // namespace cudalaunch
