#include "lint/driver/Remedies.h"

#include "lint/driver/OutsideUses.h"
#include "lint/report/Fixes.h"
#include "lint/report/Sources.h"

#include <llvm/ADT/SetVector.h>

namespace cudalaunch {
namespace {

bool isBug(const Finding &finding) {
  return finding.impact >= Impact::Wrong && finding.severity != Severity::Note;
}

bool concerns(const PackedUnit &unit, const Finding &finding) {
  return reads(unit, finding.location.file) ||
         llvm::any_of(finding.related,
                      [&](const Remark &remark) { return reads(unit, remark.location.file); });
}

using Units = llvm::SetVector<const PackedUnit *>;

/// With `onlyOne`, a single source if one reads every file that the finding and its fix name.
void addUnitsOf(const Finding &finding, llvm::ArrayRef<PackedUnit> all, bool onlyOne,
                Units &units) {
  const auto readsAll = [&](const PackedUnit *unit) {
    return reads(*unit, finding.location.file) &&
           llvm::all_of(finding.related,
                        [&](const Remark &one) { return reads(*unit, one.location.file); }) &&
           llvm::all_of(finding.fix->edits,
                        [&](const Edit &edit) { return reads(*unit, edit.target.location.file); });
  };
  const auto pointers = llvm::make_pointer_range(all);
  if (onlyOne && !finding.launches.empty() && !finding.fix->rewrites.isValid()) {
    if (llvm::any_of(units, readsAll))
      return;
    if (const auto found = llvm::find_if(pointers, readsAll); found != pointers.end()) {
      units.insert(*found);
      return;
    }
  }
  for (const PackedUnit &unit : all)
    if (concerns(unit, finding))
      units.insert(&unit);
}

Units unitsOf(llvm::ArrayRef<Finding *> findings, llvm::ArrayRef<PackedUnit> all, bool onlyOne) {
  Units units;
  for (const Finding *finding : findings)
    addUnitsOf(*finding, all, onlyOne, units);
  return units;
}

/// The configurations of the finding's kernel, in the files that the units read.
auto configurationsOf(const Finding &finding, const Report &report, const Units &units) {
  std::multiset<std::tuple<std::string, std::string, Extents, Extents, std::optional<int64_t>>>
      found;
  for (const LaunchReport &launch : report.launches)
    if (isOfOneKernel({.rule = {}, .kernel = launch.kernel}, finding) &&
        llvm::any_of(units,
                     [&](const PackedUnit *unit) { return reads(*unit, launch.location.file); }))
      found.emplace(launch.location.file, launch.kernel, launch.grid, launch.block,
                    launch.sharedBytes);
  return found;
}

/// A rewrite is still described.
void withdraw(Finding &finding, const std::string &reason) {
  if (const auto remark = llvm::find(finding.related, finding.recommendation);
      remark != finding.related.end() && finding.transform.empty())
    finding.related.erase(remark);
  else if (remark != finding.related.end() && !reason.empty())
    remark->message += "; there is no fix, since " + reason;
  finding.recommendation.reset();
  finding.fix.reset();
}

class Attempt {
public:
  Attempt(llvm::ArrayRef<Finding *> findings, const Report &before, const VerificationInput &input)
      : input_(input) {
    std::vector<const Fix *> fixes;
    for (const Finding *finding : findings)
      if (llvm::none_of(fixes, [&](const Fix *other) { return collide(*finding->fix, *other); })) {
        fixes.push_back(&*finding->fix);
        edits_.insert(finding->fix->edits.begin(), finding->fix->edits.end());
      }
    Texts texts;
    for (const Edit &edit : edits_)
      if (const std::string &file = edit.target.location.file; !texts.contains(file))
        if (std::optional<std::string> text = input.edit(file, fixes))
          texts[file] = std::move(*text);
    // Sources that share a header mostly launch its kernels alike, and then one stands for all.
    const Units few = unitsOf(findings, input.units, true),
                all = unitsOf(findings, input.units, false);
    analyze(few, texts);
    if (few.size() < all.size() && (!after_ || llvm::any_of(findings, [&](const Finding *one) {
          return !one->fix->rewrites.isValid() &&
                 configurationsOf(*one, *after_, all) != configurationsOf(*one, before, all);
        })))
      analyze(all, texts);
  }

  bool includes(const Finding &finding) const {
    return llvm::all_of(finding.fix->edits,
                        [&](const Edit &edit) { return edits_.contains(edit); });
  }

  bool removes(const Finding &finding, const Report &before) const {
    if (!after_ || !after_->failures.empty() || !includes(finding))
      return false;
    for (const FileReport &file : after_->files)
      if (const auto old = std::ranges::find(before.files, file.path, &FileReport::path);
          old != before.files.end() && file.parseErrors > old->parseErrors &&
          (file.path == finding.location.file ||
           file.path == finding.fix->edits.front().target.location.file))
        return false;
    return llvm::none_of(after_->findings, [&](const Finding &now) {
      const auto isSame = [&](const Finding &old) {
        return old.rule == now.rule && old.location.file == now.location.file &&
               lineAfter(old.location) == now.location.line && old.dedupKey == now.dedupKey;
      };
      // A race that only moves to other lines is not gone.
      return isBug(now) && (isSame(finding) || (isOfOneKernel(now, finding) &&
                                                now.location.file == finding.location.file &&
                                                llvm::none_of(before.findings, isSame) &&
                                                llvm::none_of(findingsOfAllRules(), isSame)));
    });
  }

private:
  void analyze(const Units &chosen, const Texts &texts) {
    after_.reset();
    std::vector<PackedUnit> units;
    std::set<std::string> sources;
    for (const PackedUnit &unit : input_.units)
      if (chosen.contains(&unit))
        sources.insert(units.emplace_back(unit).path);
    std::map<std::string, PackedFacts> parsed = input_.parse(sources, texts);
    if (parsed.size() != units.size())
      return;
    unedited_ = units;
    for (PackedUnit &unit : units)
      unit.facts = std::move(parsed.at(unit.path));
    after_ = input_.analyze(units);
  }

  const std::vector<Finding> &findingsOfAllRules() const {
    if (!before_)
      before_ = input_.analyze(unedited_).value_or(Report());
    return before_->findings;
  }

  int lineAfter(const Location &location) const {
    int64_t line = location.line;
    for (const Edit &edit : edits_)
      if (edit.target.location.file == location.file && edit.target.location.line <= location.line)
        line += llvm::count(edit.replacement, '\n') - llvm::count(edit.target.text, '\n');
    return static_cast<int>(line);
  }

  const VerificationInput &input_;
  std::set<Edit> edits_;
  std::vector<PackedUnit> unedited_;
  std::optional<Report> after_;
  mutable std::optional<Report> before_;
};

} // namespace

void verifyRemedies(Report &report, const VerificationInput &input) {
  constexpr int kMaxPasses = 3;
  std::vector<Finding *> open;
  for (Finding &finding : report.findings) {
    if (!finding.fix || !finding.fix->mustRemoveFinding)
      continue;
    if (finding.severity == Severity::Note)
      withdraw(finding, "");
    else if (const std::optional<std::string> file =
                 finding.fix->sharedKernel || finding.fix->rewrites.isValid()
                     ? findOutsideUse(*finding.fix, input.units, input.disk)
                     : std::nullopt)
      withdraw(finding, displayPath(*file) + " may launch the kernel too");
    else
      open.push_back(&finding);
  }
  // They are applied together, so without one that fails the others must be tried again.
  for (int pass = 0; pass < kMaxPasses && !open.empty(); ++pass) {
    const Attempt attempt(open, report, input);
    const auto waits = [&](const Finding *one) {
      return one->fix && one->fix->rewrites.isValid() && !attempt.includes(*one);
    };
    std::vector<Finding *> failed;
    llvm::copy_if(open, std::back_inserter(failed), [&](const Finding *one) {
      return !waits(one) && !attempt.removes(*one, report);
    });
    for (Finding *finding : failed)
      withdraw(*finding, "the rewritten text draws an error or a warning of a bug");
    std::erase_if(open, [&](const Finding *one) {
      return !one->fix || (!waits(one) && llvm::none_of(failed, [&](const Finding *other) {
        return isOfOneKernel(*other, *one);
      }));
    });
  }
  for (Finding *finding : open)
    withdraw(*finding, "the kernel's other fixes come first");
}

} // namespace cudalaunch
