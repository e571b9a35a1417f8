#include "lint/report/Fixes.h"

#include "lint/report/Sources.h"
#include "lint/support/WholeFile.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace cudalaunch {
namespace {

namespace fs = llvm::sys::fs;

struct Change {
  std::string before;
  /// In the order of the file.
  std::set<Edit> edits;

  std::string after() const {
    std::string text = before;
    for (const Edit &edit : llvm::reverse(edits))
      text.replace(edit.target.offset, edit.target.text.size(), edit.replacement);
    return text;
  }
};

bool collide(const Edit &a, const Edit &b) {
  return a.target.location.file == b.target.location.file &&
         (a.target.offset == b.target.offset ||
          (a.target.offset < b.target.end() && b.target.offset < a.target.end()));
}

bool fits(const Edit &edit, llvm::StringRef text) {
  return std::ssize(text) >= edit.target.end() &&
         text.substr(edit.target.offset).starts_with(edit.target.text);
}

/// Reads the files, and drops the fixes that one of them stands in the way of.
std::map<std::string, Change> changesOf(std::vector<Fix> &fixes, bool writes,
                                        std::vector<Remark> &failures) {
  std::map<std::string, Change> changes;
  std::map<std::string, std::string> problems;
  for (const Fix &fix : fixes) {
    for (const Edit &edit : fix.edits) {
      const std::string &file = edit.target.location.file;
      const auto [entry, added] = changes.try_emplace(file);
      if (added) {
        const auto buffer = llvm::MemoryBuffer::getFile(file);
        if (!buffer)
          problems.emplace(file, buffer.getError().message());
        else if (writes &&
                 (!fs::can_write(file) || (*fs::getPermissions(file) & fs::all_write) == 0))
          problems.emplace(file, "the file is read-only");
        else
          entry->second.before = (*buffer)->getBuffer();
      }
      if (!fits(edit, entry->second.before))
        problems.emplace(file, "the file has changed since it was analysed");
    }
  }
  for (const auto &[file, problem] : problems)
    failures.push_back({{file}, "not fixed: " + problem});
  std::erase_if(fixes, [&](const Fix &fix) {
    return llvm::any_of(
        fix.edits, [&](const Edit &edit) { return problems.contains(edit.target.location.file); });
  });
  for (const Fix &fix : fixes)
    for (const Edit &edit : fix.edits)
      changes[edit.target.location.file].edits.insert(edit);
  std::erase_if(changes, [](const auto &entry) { return entry.second.edits.empty(); });
  return changes;
}

/// Each with its line end.
std::vector<llvm::StringRef> linesOf(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

/// For each line of the file, the lines that take its place.
std::vector<llvm::ArrayRef<llvm::StringRef>> successorsOf(const Change &change, size_t lines,
                                                          llvm::ArrayRef<llvm::StringRef> after) {
  std::vector<size_t> counts(lines, 1);
  for (const Edit &edit : change.edits)
    counts[llvm::StringRef(change.before).take_front(edit.target.offset).count('\n')] +=
        llvm::count(edit.replacement, '\n') - llvm::count(edit.target.text, '\n');
  std::vector<llvm::ArrayRef<llvm::StringRef>> successors;
  for (const size_t count : counts)
    after = after.drop_front(successors.emplace_back(after.take_front(count)).size());
  return successors;
}

void writeHunks(const Change &change, llvm::raw_ostream &out) {
  constexpr size_t kContext = 3;
  const std::string text = change.after();
  const std::vector<llvm::StringRef> before = linesOf(change.before), after = linesOf(text);
  const auto successors = successorsOf(change, before.size(), after);
  std::vector<std::pair<size_t, size_t>> hunks;
  for (size_t line = 0; line < before.size(); ++line) {
    if (successors[line].equals(before[line]))
      continue;
    if (hunks.empty() || hunks.back().second + kContext < line)
      hunks.emplace_back(line - std::min(line, kContext), 0);
    hunks.back().second = std::min(line + 1 + kContext, before.size());
  }
  const auto write = [&](char mark, llvm::StringRef line) {
    out << mark << line << (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
  };
  for (const auto [first, end] : hunks) {
    out << llvm::formatv("@@ -{0},{1} +{2},{3} @@\n", first + 1, end - first,
                         successors[first].begin() - after.data() + 1,
                         successors[end - 1].end() - successors[first].begin());
    // Between two lines that stay, all the old ones come first.
    const llvm::StringRef *added = successors[first].begin();
    const auto addUpTo = [&](const llvm::StringRef *stop) {
      for (; added != stop; ++added)
        write('+', *added);
    };
    for (size_t line = first; line < end; ++line) {
      const auto *kept = llvm::find(successors[line], before[line]);
      if (kept != successors[line].end()) {
        addUpTo(kept);
        ++added;
      }
      write(kept == successors[line].end() ? '-' : ' ', before[line]);
    }
    addUpTo(successors[end - 1].end());
  }
}

} // namespace

std::vector<Fix> chooseFixes(const Report &report, const FixOptions &options) {
  std::vector<const Finding *> findings;
  for (const Finding &finding : report.findings)
    if (finding.fix && (finding.fix->isSafe || options.unsafe) &&
        (finding.severity != Severity::Note || options.notes))
      findings.push_back(&finding);
  std::ranges::stable_sort(findings, std::greater(), [](const Finding *one) {
    const bool isRewrite = !one->transform.empty();
    return std::tuple(one->severity, isRewrite, isRewrite ? one->speedup() : std::nullopt);
  });
  std::vector<Fix> chosen;
  std::map<std::string, std::vector<const Finding *>> taken;
  for (const Finding *finding : findings) {
    const Fix fix = finding->fix.value_or(Fix());
    if (llvm::any_of(fix.edits, [&](const Edit &edit) {
          return llvm::any_of(taken[edit.target.location.file], [&](const Finding *other) {
            return collide(fix, other->fix.value_or(Fix())) ||
                   (!(finding->transform.empty() && other->transform.empty()) &&
                    isOfOneKernel(*finding, *other));
          });
        }))
      continue;
    chosen.push_back(fix);
    for (const Edit &edit : fix.edits)
      if (auto &others = taken[edit.target.location.file];
          others.empty() || others.back() != finding)
        others.push_back(finding);
  }
  return chosen;
}

bool isOfOneKernel(const Finding &a, const Finding &b) {
  return llvm::StringRef(a.kernel).split('<').first == llvm::StringRef(b.kernel).split('<').first;
}

size_t applyFixes(std::vector<Fix> fixes, std::vector<Remark> &failures) {
  for (const auto &[file, change] : changesOf(fixes, true, failures)) {
    if (llvm::Error error = writeWholeFile(file, {change.after()})) {
      failures.push_back({{file}, "not fixed: " + toString(std::move(error))});
      std::erase_if(fixes,
                    [&](const Fix &fix) { return fix.edits.front().target.location.file == file; });
    }
  }
  return fixes.size();
}

void writeDiff(std::vector<Fix> fixes, llvm::raw_ostream &out, std::vector<Remark> &failures) {
  for (const auto &[file, change] : changesOf(fixes, false, failures)) {
    const std::string path = llvm::StringRef(displayPath(file)).ltrim('/').str();
    // A tab ends a name that holds spaces.
    out << llvm::formatv("--- a/{0}{1}\n+++ b/{0}{1}\n", path,
                         llvm::is_contained(path, ' ') ? "\t" : "");
    writeHunks(change, out);
  }
}

void addFixHints(Report &report) {
  for (Finding &finding : report.findings) {
    const std::optional<Remark> recommendation = std::exchange(finding.recommendation, {});
    const auto remark = llvm::find(finding.related, recommendation);
    if (!finding.fix || remark == finding.related.end())
      continue;
    const std::string command =
        llvm::formatv("--fix{0}{1}", finding.fix->isSafe ? "" : " --unsafe-fixes",
                      finding.severity == Severity::Note ? " --notes" : "");
    remark->message += remark->message.empty() ? command + " will " + finding.fix->description
                                               : "; " + command + " applies it";
  }
}

bool collide(const Fix &a, const Fix &b) {
  return (a.rewrites.isValid() && a.rewrites == b.rewrites) ||
         llvm::any_of(a.edits, [&](const Edit &edit) {
           return llvm::any_of(b.edits, [&](const Edit &other) { return collide(edit, other); });
         });
}

std::optional<std::string> edited(const std::string &file, std::string text,
                                  llvm::ArrayRef<const Fix *> fixes) {
  Change change{std::move(text), {}};
  for (const Fix *fix : fixes)
    llvm::copy_if(fix->edits, std::inserter(change.edits, change.edits.end()),
                  [&](const Edit &edit) { return edit.target.location.file == file; });
  return llvm::all_of(change.edits, [&](const Edit &edit) { return fits(edit, change.before); })
             ? std::optional(change.after())
             : std::nullopt;
}

} // namespace cudalaunch
