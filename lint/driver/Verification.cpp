#include "lint/driver/Verification.h"

#include "lint/driver/OutsideUses.h"
#include "lint/fix/Equivalence.h"
#include "lint/report/Fixes.h"
#include "lint/report/Sources.h"
#include "lint/support/Paths.h"

#include <deque>

namespace cudalaunch {
namespace {

/// Each pass parses a file once. What is left after this many stays unproven.
constexpr int kMaxPasses = 24;

struct Trial {
  Fix fix;
  bool isDecided = false;
  /// Whether it failed among others, so that it is tried alone.
  bool isSuspect = false;
  std::optional<Objection> objection = {};

  bool touches(const PackedUnit &unit) const {
    return llvm::any_of(fix.edits,
                        [&](const Edit &edit) { return reads(unit, edit.target.location.file); });
  }
  void decide(std::optional<Objection> outcome) {
    isDecided = true;
    objection = std::move(outcome);
  }
};

class Verifier {
public:
  Verifier(const VerificationInput &input, std::vector<Trial *> trials)
      : input_(input), trials_(std::move(trials)) {}

  void run() {
    for (Trial *trial : trials_)
      if (const std::optional<std::string> file =
              findOutsideUse(trial->fix, input_.units, input_.disk))
        trial->decide(Objection{false, "its use in " + displayPath(*file) + " allows it"});
    for (const PackedUnit &unit : input_.units) {
      const auto touching =
          llvm::make_filter_range(trials_, [&](const Trial *one) { return one->touches(unit); });
      if (const std::optional<Objection> objection =
              touching.empty() ? std::nullopt : objectionFromOutside(unit))
        for (Trial *trial : touching)
          trial->decide(objection);
    }
    for (int pass = 0; pass < kMaxPasses; ++pass)
      if (const std::vector<Trial *> batch = nextBatch(); !batch.empty())
        tryBatch(batch);
    for (Trial *trial : trials_)
      if (!trial->isDecided)
        trial->decide(Objection{false, "it goes together with the file's other fixes"});
  }

private:
  /// What other files of the project hold against any fix that the unit reads.
  std::optional<Objection> objectionFromOutside(const PackedUnit &unit) const {
    if (const std::optional<std::string> rival = findRivalHeader(unit, input_.disk))
      return Objection{false, "a build with " + displayPath(*rival) + " allows it"};
    if (const std::optional<std::string> caller =
            findOutsideCaller(deserializeInPart(unit.facts.bytes).value(), input_.disk))
      return Objection{false, "the call in " + displayPath(*caller) + " allows it"};
    return std::nullopt;
  }

  std::vector<const PackedUnit *> unitsOf(const Trial &trial) const {
    std::vector<const PackedUnit *> units;
    for (const PackedUnit &unit : input_.units)
      if (trial.touches(unit))
        units.push_back(&unit);
    return units;
  }

  std::vector<Trial *> nextBatch() const {
    std::vector<Trial *> batch;
    std::map<const PackedUnit *, std::vector<const Trial *>> taken;
    for (Trial *trial : trials_) {
      const std::vector<const PackedUnit *> units =
          trial->isDecided ? std::vector<const PackedUnit *>() : unitsOf(*trial);
      if (units.empty() || llvm::any_of(units, [&](const PackedUnit *unit) {
            return llvm::any_of(taken[unit], [&](const Trial *other) {
              return trial->isSuspect || other->isSuspect || collide(trial->fix, other->fix);
            });
          }))
        continue;
      batch.push_back(trial);
      for (const PackedUnit *unit : units)
        taken[unit].push_back(trial);
    }
    return batch;
  }

  /// On top of the fixes that are proven already.
  Texts textsFor(const std::vector<Trial *> &batch) const {
    std::map<std::string, std::vector<const Fix *>> byFile;
    const auto add = [&](const Trial *trial) {
      for (const Edit &edit : trial->fix.edits)
        byFile[edit.target.location.file].push_back(&trial->fix);
    };
    llvm::for_each(batch, add);
    for (const Trial *proven : trials_)
      if (proven->isDecided && !proven->objection &&
          llvm::none_of(proven->fix.edits, [&](const Edit &edit) {
            return llvm::any_of(byFile[edit.target.location.file],
                                [&](const Fix *other) { return collide(proven->fix, *other); });
          }))
        add(proven);
    Texts texts;
    for (const auto &[file, fixes] : byFile)
      if (std::optional<std::string> text = input_.edit(file, fixes))
        texts[file] = std::move(*text);
    return texts;
  }

  std::optional<Objection> compare(const PackedUnit &unit, const PackedFacts &edited) const {
    std::deque<FileFacts> others;
    const KernelLookup findElsewhere = [&](const std::string &key) -> const Kernel * {
      auto nearest = llvm::to_vector(llvm::make_pointer_range(input_.units));
      std::ranges::stable_sort(
          nearest, {}, [&](const PackedUnit *one) { return distance(unit.path, one->path); });
      for (const PackedUnit *other : nearest)
        if (other->facts.externalKernels.contains(key))
          for (const Kernel &kernel :
               others.emplace_back(deserialize(other->facts.bytes).value()).kernels)
            if (kernel.key == key && kernel.isExternal)
              return hasOtherDefinition(kernel, input_.disk) ? nullptr : &kernel;
      return nullptr;
    };
    return compareFacts(deserialize(unit.facts.bytes).value(), deserialize(edited.bytes).value(),
                        findElsewhere);
  }

  void tryBatch(const std::vector<Trial *> &batch) {
    const Texts texts = textsFor(batch);
    llvm::SetVector<const PackedUnit *> units;
    std::set<std::string> sources;
    for (Trial *trial : batch) {
      if (llvm::any_of(trial->fix.edits, [&](const Edit &edit) {
            return !texts.contains(edit.target.location.file);
          }))
        trial->decide(Objection{false, "the file is as it was when it was analysed"});
      units.insert_range(unitsOf(*trial));
    }
    for (const PackedUnit *unit : units)
      sources.insert(unit->path);
    const std::map<std::string, PackedFacts> parsed = input_.parse(sources, texts);

    std::map<Trial *, Objection> failed;
    std::set<Trial *> inCompany;
    size_t compared = 0;
    const auto run = [&](size_t index) {
      const auto after = parsed.find(units[index]->path);
      return after == parsed.end()
                 ? JobResult()
                 : JobResult{JobResult::Done, encode(compare(*units[index], after->second))};
    };
    const auto done = [&](size_t index, const JobResult &result) {
      const std::optional<Objection> objection = result.as<std::optional<Objection>>().value_or(
          Objection{false, "the edited file, which could not be analysed, is right"});
      ++compared;
      for (Trial *trial : batch)
        if (objection && trial->touches(*units[index])) {
          failed.try_emplace(trial, *objection);
          if (llvm::any_of(batch, [&](const Trial *other) {
                return other != trial && other->touches(*units[index]);
              }))
            inCompany.insert(trial);
        }
    };

    runInWorkers({.count = units.size(), .run = run, .done = done}, input_.workers);
    for (Trial *trial : batch)
      if (inCompany.contains(trial))
        trial->isSuspect = true;
      else if (!trial->isDecided && compared == units.size())
        trial->decide(failed.contains(trial) ? std::optional(failed.at(trial)) : std::nullopt);
  }

  const VerificationInput &input_;
  std::vector<Trial *> trials_;
};

void withdraw(Finding &finding, const Objection &objection) {
  const auto remark = llvm::find(finding.related, finding.recommendation);
  if (remark != finding.related.end()) {
    remark->message += objection.refutes
                           ? "; there is no fix, since editing it here fails: " + objection.text
                           : ", and keeps the result if " + objection.text;
    finding.recommendation = *remark;
  }
  if (objection.refutes)
    finding.fix.reset();
  else
    finding.fix->isSafe = false;
}

} // namespace

std::optional<std::string> VerificationInput::edit(const std::string &file,
                                                   llvm::ArrayRef<const Fix *> fixes) const {
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  const std::string onDisk = buffer ? (*buffer)->getBuffer().str() : "";
  return edited(file, unsaved.contains(file) ? unsaved.at(file) : onDisk, fixes);
}

void verifyFixes(Report &report, const VerificationInput &input) {
  std::map<std::vector<Edit>, Trial> trials;
  std::vector<Trial *> order;
  // In the order in which --fix takes them.
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note})
    for (const Finding &finding : report.findings)
      if (finding.severity == severity && finding.fix && finding.fix->isSafe)
        if (const auto [entry, added] = trials.try_emplace(finding.fix->edits, *finding.fix); added)
          order.push_back(&entry->second);
  Verifier(input, std::move(order)).run();

  const auto objectionTo = [&](const std::vector<Edit> &edits) {
    const auto found = trials.find(edits);
    return found == trials.end() ? std::nullopt : found->second.objection;
  };
  for (Finding &finding : report.findings)
    if (const std::optional<Objection> objection =
            finding.fix ? objectionTo(finding.fix->edits) : std::nullopt)
      withdraw(finding, *objection);
  for (LaunchReport &launch : report.launches)
    for (Candidate &candidate : launch.candidates)
      if (const std::optional<Objection> objection = objectionTo(candidate.edits);
          objection && objection->refutes)
        candidate.edits.clear();
      else if (objection)
        candidate.condition = objection->text;
}

} // namespace cudalaunch
