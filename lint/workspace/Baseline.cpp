#include "lint/workspace/Baseline.h"

#include "lint/support/Paths.h"
#include "lint/support/TextFile.h"
#include "lint/support/WholeFile.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <set>

namespace cudalaunch {
namespace {

namespace json = llvm::json;

constexpr int kVersion = 1;
constexpr llvm::StringLiteral kVersionKey = "cudalaunch_baseline";

struct Entry {
  Fingerprint print;
  Severity severity = Severity::Warning;
};

bool fromJSON(const json::Value &value, Entry &entry, json::Path place) {
  json::ObjectMapper object(value, place);
  std::string severity;
  if (!object || !object.map("file", entry.print.file) || !object.map("rule", entry.print.rule) ||
      !object.map("kernel", entry.print.kernel) || !object.map("code", entry.print.code) ||
      !object.map("severity", severity))
    return false;
  for (const Severity level : {Severity::Note, Severity::Warning, Severity::Error}) {
    entry.severity = level;
    if (severity == nameOf(level))
      return true;
  }
  place.field("severity").report("expected note, warning or error");
  return false;
}

llvm::Expected<std::vector<Entry>> readEntries(const std::string &path) {
  llvm::Expected<std::string> text = readJsonFile(path);
  llvm::Expected<json::Value> value = text ? json::parse(*text) : text.takeError();
  if (!value)
    return value.takeError();
  const json::Object *top = value->getAsObject();
  const std::optional<int64_t> version = top ? top->getInteger(kVersionKey) : std::nullopt;
  if (!version || !top->get("findings"))
    return llvm::createStringError("it was not written by --write-baseline");
  if (*version > kVersion)
    return llvm::createStringError("it was written by a later release");
  std::vector<Entry> entries;
  if (json::Path::Root root("findings"); !fromJSON(*top->get("findings"), entries, root))
    return root.getError();
  return entries;
}

std::string folderOf(const std::string &path) {
  return realPath(llvm::sys::path::parent_path(path));
}

} // namespace

llvm::Expected<Baseline> Baseline::load(const std::string &path) {
  llvm::Expected<std::vector<Entry>> entries = readEntries(path);
  if (!entries)
    return llvm::createStringError("cannot read the baseline '" + displayPath(path) +
                                   "': " + toString(entries.takeError()));
  Baseline baseline;
  baseline.folder_ = folderOf(path);
  for (const auto &[print, severity] : *entries)
    baseline.entries_.emplace(print, severity);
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

  json::Array findings;
  for (const auto &[print, severity] : baseline.entries_)
    findings.push_back(json::Object{{"file", print.file},
                                    {"rule", print.rule},
                                    {"kernel", print.kernel},
                                    {"code", print.code},
                                    {"severity", nameOf(severity)}});
  const json::Value top = json::Object{{kVersionKey, kVersion}, {"findings", std::move(findings)}};
  return writeWholeFile(realPath(path), {llvm::formatv("{0:2}\n", top).str()});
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
