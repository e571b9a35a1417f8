#include "lint/driver/Units.h"

#include "lint/extract/Extract.h"
#include "lint/parse/Project.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <set>

namespace cudalaunch {
namespace {

class UnitParser {
public:
  UnitParser(const ParseOptions &options, const WorkerOptions &workers,
             std::vector<Remark> &failures)
      : options_(options), workers_(workers), failures_(failures) {}

  std::vector<Unit> run(const std::vector<std::string> &inputs) {
    parseAll(
        llvm::filter_to_vector(inputs, [](llvm::StringRef file) { return isCudaSource(file); }),
        true);

    std::set<std::string> includers;
    for (const std::string &file : inputs)
      if (needsContext(file) && !isIncluded(file))
        if (const std::optional<std::string> includer = projectOf(file).findIncluder(file))
          includers.insert(*includer);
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
    return !isCudaSource(file) || (unit != units_.end() && unit->second.facts.errorCount > 0);
  }

  bool isIncluded(const std::string &file) const { return included_.contains(file); }

  Project &projectOf(const std::string &file) {
    const std::string root = Project::rootOf(file);
    return projects_.try_emplace(root, root).first->second;
  }

  void parseAll(llvm::SmallVector<std::string> files, bool areInputs) {
    llvm::erase_if(files, [&](const std::string &file) { return !tried_.insert(file).second; });
    const auto extract = [&](size_t index) -> JobResult {
      llvm::Expected<FileFacts> facts = extractFacts(files[index], options_);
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
        if (file != files[index] && isCudaSource(files[index]))
          included_.insert(file);
      units_.emplace(files[index], Unit{std::move(*facts), areInputs});
    });
  }

  const ParseOptions &options_;
  const WorkerOptions &workers_;
  std::vector<Remark> &failures_;
  std::map<std::string, Unit> units_;
  std::map<std::string, Project> projects_;
  std::set<std::string> tried_, included_;
};

} // namespace

std::vector<Unit> parseUnits(const std::vector<std::string> &inputs, const ParseOptions &options,
                             const WorkerOptions &workers, std::vector<Remark> &failures) {
  return UnitParser(options, workers, failures).run(inputs);
}

} // namespace cudalaunch
