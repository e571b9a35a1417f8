#include "lint/driver/Units.h"

#include "lint/workspace/Workspace.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <set>

namespace cudalaunch {
namespace {

class UnitParser {
public:
  UnitParser(Workspace &workspace, Extraction &extraction, std::vector<Remark> &failures)
      : workspace_(workspace), extraction_(extraction), failures_(failures) {}

  std::vector<PackedUnit> run(const std::vector<std::string> &inputs) {
    parseAll(llvm::filter_to_vector(
                 inputs, [&](const std::string &file) { return workspace_.isSource(file); }),
             true);

    std::set<std::string> includers;
    for (const std::string &file : inputs)
      if (needsContext(file) && !isIncluded(file))
        // Any one of them may hold the launch that makes a kernel of the file slow.
        for (const std::string &includer : extraction_.disk().projectOf(file).findIncluders(file))
          if (!workspace_.policyFor(includer).isExcluded)
            includers.insert(includer);
    parseAll(llvm::to_vector(includers), false);
    parseAll(
        llvm::filter_to_vector(inputs, [&](const std::string &file) { return !isIncluded(file); }),
        true);

    std::vector<PackedUnit> units;
    for (auto &[file, unit] : units_)
      if (!(needsContext(file) && isIncluded(file)))
        units.push_back(std::move(unit));
    return units;
  }

private:
  bool needsContext(const std::string &file) const {
    const auto unit = units_.find(file);
    return !workspace_.isSource(file) ||
           (unit != units_.end() && unit->second.facts.errorCount > 0);
  }

  bool isIncluded(const std::string &file) const { return included_.contains(file); }

  void parseAll(llvm::ArrayRef<std::string> files, bool areInputs) {
    std::map<std::string, ParseOptions> untried;
    for (const std::string &file : files) {
      if (!tried_.insert(file).second)
        continue;
      if (llvm::Expected<ParseOptions> options = workspace_.parseOptionsFor(file))
        untried.emplace(file, std::move(*options));
      else
        failures_.push_back({{file}, toString(options.takeError())});
    }
    for (auto &[file, facts] : extraction_.run(std::move(untried), failures_)) {
      // Headers that are parsed alone may include each other, and must not all drop out for it.
      for (const std::string &included : facts.includes)
        if (included != file && workspace_.isSource(file))
          included_.insert(included);
      units_.emplace(file, PackedUnit{file, std::move(facts), areInputs});
    }
  }

  Workspace &workspace_;
  Extraction &extraction_;
  std::vector<Remark> &failures_;
  std::map<std::string, PackedUnit> units_;
  std::set<std::string> tried_, included_;
};

} // namespace

std::vector<PackedUnit> parseUnits(const std::vector<std::string> &inputs, Workspace &workspace,
                                   Extraction &extraction, std::vector<Remark> &failures) {
  return UnitParser(workspace, extraction, failures).run(inputs);
}

} // namespace cudalaunch
