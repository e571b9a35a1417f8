#include "lint/driver/Units.h"

#include "lint/driver/Workspace.h"
#include "lint/extract/Extract.h"
#include "lint/parse/Project.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <set>

namespace cudalaunch {
namespace {

class UnitParser {
public:
  UnitParser(Workspace &workspace, const WorkerOptions &workers, std::vector<Remark> &failures)
      : workspace_(workspace), workers_(workers), failures_(failures) {}

  std::vector<Unit> run(const std::vector<std::string> &inputs) {
    parseAll(llvm::filter_to_vector(
                 inputs, [&](const std::string &file) { return workspace_.isSource(file); }),
             true);

    std::set<std::string> includers;
    for (const std::string &file : inputs)
      if (needsContext(file) && !isIncluded(file))
        // Any one of them may hold the launch that makes a kernel of the file slow.
        for (const std::string &includer : projectOf(file).findIncluders(file))
          if (!workspace_.policyFor(includer).isExcluded)
            includers.insert(includer);
    parseAll(llvm::to_vector(includers), false);
    parseAll(
        llvm::filter_to_vector(inputs, [&](const std::string &file) { return !isIncluded(file); }),
        true);

    std::vector<Unit> units;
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

  Project &projectOf(const std::string &file) {
    const std::string root = Project::rootOf(file);
    return projects_.try_emplace(root, root).first->second;
  }

  void parseAll(llvm::SmallVector<std::string> files, bool areInputs) {
    std::map<std::string, ParseOptions> options;
    llvm::erase_if(files, [&](const std::string &file) {
      if (!tried_.insert(file).second)
        return true;
      llvm::Error error = workspace_.parseOptionsFor(file).moveInto(options[file]);
      if (!error)
        return false;
      failures_.push_back({{file}, toString(std::move(error))});
      return true;
    });
    const auto extract = [&](size_t index) -> JobResult {
      llvm::Expected<FileFacts> facts = extractFacts(files[index], options[files[index]]);
      return facts ? JobResult{true, serialize(*facts)}
                   : JobResult{false, toString(facts.takeError())};
    };
    runInWorkers(files.size(), workers_, extract, [&](size_t index, const JobResult &result) {
      std::optional<FileFacts> facts = result.succeeded ? deserialize(result.bytes) : std::nullopt;
      if (!facts) {
        failures_.push_back(
            {{files[index]}, result.succeeded ? "the worker's answer is damaged" : result.bytes});
        return;
      }
      // Headers that are parsed alone may include each other, and must not all drop out for it.
      for (const std::string &file : facts->includes)
        if (file != files[index] && workspace_.isSource(files[index]))
          included_.insert(file);
      units_.emplace(files[index], Unit{std::move(*facts), areInputs});
    });
  }

  Workspace &workspace_;
  const WorkerOptions &workers_;
  std::vector<Remark> &failures_;
  std::map<std::string, Unit> units_;
  std::map<std::string, Project> projects_;
  std::set<std::string> tried_, included_;
};

} // namespace

std::vector<Unit> parseUnits(const std::vector<std::string> &inputs, Workspace &workspace,
                             const WorkerOptions &workers, std::vector<Remark> &failures) {
  return UnitParser(workspace, workers, failures).run(inputs);
}

} // namespace cudalaunch
