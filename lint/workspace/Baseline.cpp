#include "lint/workspace/Baseline.h"

#include "lint/support/JsonFile.h"
#include "lint/support/Paths.h"
#include "lint/support/WholeFile.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

#include <set>

namespace cudalaunch {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;
constexpr const char *kVersionKey = "cudalaunch_baseline";

Severity severityNamed(const std::string &name) {
  for (const Severity level : {Severity::Note, Severity::Warning, Severity::Error})
    if (name == nameOf(level))
      return level;
  throw std::runtime_error("'severity' must be note, warning or error");
}

std::string folderOf(const std::string &path) {
  return realPath(llvm::sys::path::parent_path(path));
}

} // namespace

llvm::Expected<Baseline> Baseline::load(const std::string &path) {
  Baseline baseline;
  baseline.folder_ = folderOf(path);
  llvm::Error error = readJsonFile(path, [&](const Json &top) {
    if (!top.contains(kVersionKey) || !top.contains("findings") || !top.at("findings").is_array())
      throw std::runtime_error("it was not written by --write-baseline");
    if (top.at(kVersionKey).get<int64_t>() > kVersion)
      throw std::runtime_error("it was written by a later release");
    for (const Json &entry : top.at("findings"))
      baseline.entries_.emplace(
          Fingerprint{entry.at("file"), entry.at("rule"), entry.at("kernel"), entry.at("code")},
          severityNamed(entry.at("severity")));
  });
  if (error)
    return llvm::createStringError("cannot read the baseline '" + displayPath(path) +
                                   "': " + toString(std::move(error)));
  return baseline;
}

llvm::Error Baseline::write(const std::string &path, const Report &report, SourceLines &sources) {
  Baseline baseline;
  if (uint64_t bytes = 0; !llvm::sys::fs::file_size(path, bytes) && bytes > 0)
    if (llvm::Error error = load(path).moveInto(baseline))
      return error;
  const std::string folder = folderOf(path);
  std::set<std::string> linted;
  for (const FileReport &file : report.files)
    linted.insert(printable(relativePath(file.path, folder)));
  std::erase_if(baseline.entries_, [&](const auto &entry) {
    return linted.contains(entry.first.file) ||
           !llvm::sys::fs::exists(absolutePath(entry.first.file, folder));
  });
  // A header that was reached through a source keeps its entries, and gains only new ones.
  Baseline kept = baseline;
  kept.folder_ = folder;
  for (const Finding &finding : report.findings)
    if (!kept.consume(finding, sources))
      baseline.entries_.emplace(fingerprintOf(finding, folder, sources), finding.severity);

  Json findings = Json::array();
  for (const auto &[print, severity] : baseline.entries_)
    findings.push_back(Json{{"file", print.file},
                            {"rule", print.rule},
                            {"kernel", print.kernel},
                            {"code", print.code},
                            {"severity", nameOf(severity)}});
  const Json top{{kVersionKey, kVersion}, {"findings", std::move(findings)}};
  return writeWholeFile(realPath(path), {top.dump(2), "\n"});
}

bool Baseline::consume(const Finding &finding, SourceLines &sources) {
  const auto [first, last] = entries_.equal_range(fingerprintOf(finding, folder_, sources));
  auto mildest = last;
  for (auto entry = first; entry != last; ++entry)
    if (entry->second >= finding.severity && (mildest == last || entry->second < mildest->second))
      mildest = entry;
  if (mildest == last)
    return false;
  entries_.erase(mildest);
  return true;
}

} // namespace cudalaunch
