#include "lint/workspace/Workspace.h"

#include "lint/support/Paths.h"
#include "lint/workspace/Catalog.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace cudalaunch {
namespace {

/// A target older than any that is modelled counts as the oldest that is.
Gpu gpuFor(int target) {
  int version = allArchitectures().front().version;
  for (const Architecture &architecture : allArchitectures())
    if (architecture.version <= target)
      version = architecture.version;
  return llvm::cantFail(findGpu("sm_" + std::to_string(version)));
}

/// nvcc takes no flag of Clang's but these.
std::vector<std::string> nvccFlagsOf(const CompilerFlags &flags) {
  std::vector<std::string> result = flags.codegen;
  for (size_t i = 0; i < flags.parse.size(); ++i) {
    llvm::StringRef flag = flags.parse[i];
    if (flag == "-include")
      llvm::append_values(result, flag.str(), flags.parse[++i]);
    else if (flag.consume_front("-isystem") || flag.consume_front("-iquote") ||
             flag.consume_front("-idirafter") || flag.consume_front("-I"))
      result.push_back("-I" + flag.str());
    else if (flag.starts_with("-D") || flag.starts_with("-U") || flag.starts_with("-std=c++"))
      result.push_back(flag.str());
  }
  return result;
}

} // namespace

std::optional<std::string> Workspace::firstOf(const std::vector<std::string> &places) {
  for (const std::string &place : places) {
    consulted_.insert(place);
    if (llvm::sys::fs::exists(place))
      return place;
  }
  return std::nullopt;
}

template <class T>
const T *Workspace::load(std::map<std::string, std::optional<T>> &loaded, const std::string &path) {
  if (path.empty() || path == kNone)
    return nullptr;
  const auto [entry, added] = loaded.try_emplace(path);
  if (added) {
    consulted_.insert(path);
    if (llvm::Error error = T::load(path).moveInto(entry->second))
      problems_.insert(toString(std::move(error)));
  }
  return entry->second ? &*entry->second : nullptr;
}

const Policy &Workspace::policyFor(const std::string &file) {
  const auto [entry, added] = policies_.try_emplace(file);
  Policy &policy = entry->second;
  if (!added)
    return policy;
  for (const llvm::StringRef rule : ruleNames())
    policy.settings.rules.emplace(rule);
  std::vector<std::string> places = foldersAbove(file);
  for (std::string &place : places)
    place += kConfigName;
  if (const Config *config =
          load(configs_, options_.config.empty() ? firstOf(places).value_or("") : options_.config))
    config->applyTo(policy, file);
  for (const PolicyChange &change : options_.changes)
    change(policy);
  if (policy.settings.recording == kNone)
    policy.settings.recording.clear();
  return policy;
}

const CompileDatabase *Workspace::databaseFor(const std::string &file) {
  const std::string &named = policyFor(file).database;
  if (named.empty())
    return load(databases_, firstOf(databasePlaces(file)).value_or(""));
  return load(databases_, named == kNone || !llvm::sys::fs::is_directory(named)
                              ? named
                              : named + "/compile_commands.json");
}

const Baseline *Workspace::baselineFor(const std::string &file) {
  return load(baselines_, policyFor(file).baseline);
}

bool Workspace::isSource(const std::string &file) {
  const CompileDatabase *database = databaseFor(file);
  return isCudaSource(file) || isPython(file) || (database && database->compilesAsCuda(file));
}

llvm::Expected<CompilerFlags> Workspace::flagsFor(const std::string &source) {
  if (const auto known = flags_.find(source); known != flags_.end())
    return known->second;
  CompilerFlags flags;
  if (const CompileDatabase *database = databaseFor(source))
    if (llvm::Error error = database->flagsFor(source).moveInto(flags))
      return error;
  consulted_.insert(flags.optionFiles.begin(), flags.optionFiles.end());
  const Policy &policy = policyFor(source);
  llvm::append_range(flags.parse, policy.flags);
  llvm::append_range(flags.codegen, policy.codegenFlags);
  if (!policy.targets.empty())
    flags.targets = policy.targets;
  return flags_[source] = flags;
}

llvm::Expected<ParseOptions> Workspace::parseOptionsFor(const std::string &source) {
  llvm::Expected<CompilerFlags> flags = flagsFor(source);
  if (!flags)
    return flags.takeError();
  ParseOptions options;
  options.flags = flags->parse;
  options.cudaArch = 10 * settingsFor(source, source).gpu.architecture.version;
  std::vector<std::string> targets;
  for (const int target : flags->targets)
    targets.push_back(std::to_string(10 * target));
  options.flags.push_back("-D__CUDA_ARCH_LIST__=" + (targets.empty()
                                                         ? std::to_string(options.cudaArch)
                                                         : llvm::join(targets, ",")));
  if (!policyFor(source).settings.gpu.isNamed && targets.size() > 1)
    options.newestCudaArch = 10 * *flags->targets.rbegin();
  if (options_.toolkit.empty())
    options.toolkit = flags->toolkit ? flags->toolkit : findToolkit();
  else if (options_.toolkit != kNone)
    options.toolkit = options_.toolkit;
  return options;
}

Settings Workspace::settingsFor(const std::string &file, const std::string &source) {
  Settings settings = policyFor(file).settings;
  const CompilerFlags flags = llvm::expectedToOptional(flagsFor(source)).value_or(CompilerFlags());
  if (!settings.gpu.isNamed && !flags.targets.empty()) {
    settings.gpu = gpuFor(*flags.targets.begin());
    for (const int target : flags.targets)
      settings.mostSharedBytesOfTargets =
          std::max(settings.mostSharedBytesOfTargets, gpuFor(target).architecture.maxSharedBytes());
  }
  settings.nvccFlags = nvccFlagsOf(flags);
  return settings;
}

} // namespace cudalaunch
