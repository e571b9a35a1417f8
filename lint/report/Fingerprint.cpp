#include "lint/report/Fingerprint.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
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

} // namespace cudalaunch
