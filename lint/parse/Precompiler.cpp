#include "lint/parse/Precompiler.h"

#include "lint/facts/Encoding.h"
#include "lint/parse/Compiler.h"
#include "lint/parse/Embedded.h"

#include <llvm/Support/Path.h>

namespace cudalaunch {

void Precompiler::expect(const std::string &file, std::string_view text,
                         const ParseOptions &options) {
  const auto [entry, isNew] = plans_.try_emplace(file);
  Plans &plans = entry->second;
  if (!isNew && plans.inOrder.keys.front() == fingerprintOf(options))
    return;
  const std::string folder = llvm::sys::path::parent_path(file).str();
  plans = {{scanPreamble(text, folder), {fingerprintOf(options)}, options.cudaArch}};
  if (std::vector<std::string> large = libraries_.librariesOf(file, text, disk_.projectOf(file));
      !large.empty()) {
    Plan &plan = plans.hoisting.emplace(Plan{{}, plans.inOrder.keys, options.cudaArch, large});
    for (const std::string &library : large)
      plan.steps.push_back(
          {.text = "#include <" + library + ">\n", .isRepeated = true, .library = library});
    for (const PreambleStep &step : plans.inOrder.steps)
      if (!llvm::is_contained(large, step.library))
        plan.steps.push_back(step);
      else if (!step.isRepeated)
        plan.skippedIncludes += step.text;
    addKeys(plan, folder);
  }
  addKeys(plans.inOrder, folder);
}

void Precompiler::addKeys(Plan &plan, const std::string &folder) {
  for (const auto [index, step] : llvm::enumerate(plan.steps)) {
    plan.keys.push_back(digestOf(encode(plan.keys.back(), step.text, step.isRepeated,
                                        step.isLocal ? folder : "", index < plan.hoisted.size())));
    ++users_[plan.keys.back()];
  }
}

std::string Precompiler::keyOf(const Plan &plan, size_t steps, Side side) {
  return encode("layer", plan.keys[steps], side == Side::Device ? plan.cudaArch : 0);
}

std::set<size_t> Precompiler::branchesOf(const Plan &plan) const {
  std::set<size_t> branches{0, plan.hoisted.size()};
  int further = 1;
  for (size_t steps = plan.steps.size(); steps > 0; --steps)
    if (const int users = users_.lookup(plan.keys[steps]); users > std::exchange(further, users))
      branches.insert(steps);
  return branches;
}

Precompiler::Stack Precompiler::load(const std::string &file, const Plan &plan, size_t steps,
                                     Side side) {
  if (side == Side::Device)
    if (Stack host = load(file, plan, steps, Side::Host);
        !host.empty() && !host[steps]->head.testsCudaArch)
      return host;
  const std::string key = keyOf(plan, steps, side);
  if (!loaded_.contains(key)) {
    std::optional<Cache::Entry> entry = cache_.find(key);
    std::optional<Head> head = entry ? decode<Head>(entry->head) : std::nullopt;
    if (!head)
      return {};
    loaded_.emplace(key, Stored{std::move(*entry), std::move(*head)});
  }
  const Stored &stored = loaded_.at(key);
  Stack stack =
      stored.head.baseSteps < steps ? load(file, plan, stored.head.baseSteps, side) : Stack();
  const uint64_t baseHash = stack.empty() ? 0 : stack.rbegin()->second->entry.bodyHash;
  // In a cycle of includes, the order matters.
  const auto isRead = [&](const std::string &header) {
    return llvm::is_contained(stored.head.includes, header);
  };
  if (baseHash != stored.head.baseHash ||
      (steps > 0 && llvm::any_of(plan.steps[steps - 1].within, isRead)) ||
      !disk_.confirms(stored.head.trace, file)) {
    loaded_.erase(key);
    return {};
  }
  stack[steps] = &stored;
  return stack;
}

void Precompiler::loadShared(const std::string &file) {
  const Plan &plan = plans_.at(file).preferred();
  for (const size_t steps : branchesOf(plan))
    load(file, plan, steps, Side::Host);
}

std::vector<std::string> Precompiler::sharedLayersOf(const std::string &file) const {
  const Plan &plan = plans_.at(file).preferred();
  std::vector<std::string> keys;
  for (const size_t steps : branchesOf(plan))
    if (steps > 0)
      keys.push_back(plan.keys[steps]);
  return keys;
}

void Precompiler::build(const Compilation &compilation, const Plan &plan, const Stack &base,
                        size_t steps) {
  Head head;
  if (!base.empty()) {
    head.baseSteps = base.rbegin()->first;
    head.baseHash = base.rbegin()->second->entry.bodyHash;
    head.testsCudaArch = base.rbegin()->second->head.testsCudaArch;
    head.dependsOnOrder = base.rbegin()->second->head.dependsOnOrder;
  }
  std::string directives;
  llvm::StringRef folder = llvm::sys::path::parent_path(kEmbeddedRoot);
  bool isRepeated = false;
  for (size_t index = head.baseSteps; index < steps; ++index) {
    // A header that is in the layer brings in its own includes.
    if (const std::vector<std::string> &within = plan.steps[index].within;
        !within.empty() && !llvm::is_contained(plan.steps[steps - 1].within, within.back()))
      continue;
    directives += plan.steps[index].text;
    isRepeated |= plan.steps[index].isRepeated;
    if (plan.steps[index].isLocal)
      folder = llvm::sys::path::parent_path(compilation.file);
  }
  Compilation part = compilation;
  if (steps == 0)
    part.side = Side::Host;
  if (steps > 0 && steps <= plan.hoisted.size())
    part.hoisted = plan.hoisted;
  Tracer tracer;
  NewLayer pch = precompile(part, tracer, directives, folder);
  // The flags are the same in any order.
  head.dependsOnOrder |= steps > 0 && pch.dependsOnOrder;
  if (isRepeated && !pch.hasGuards)
    pch = {};
  head.side = part.side;
  // The macro is defined after the prelude, whatever that holds.
  head.testsCudaArch |=
      steps > 0 && (pch.testsCudaArch || llvm::StringRef(directives).contains("__CUDA_ARCH__"));
  head.trace = tracer.trace();
  head.includes = std::move(pch.includes);
  head.record = std::move(pch.record);
  cache_.store(keyOf(plan, steps, part.side), encode(head), pch.ast);
}

void Precompiler::addPchs(Compilation &compilation) {
  addPchs(compilation, plans_.at(compilation.file).inOrder);
}

bool Precompiler::addHoistedPchs(Compilation &compilation) {
  const std::optional<Plan> &plan = plans_.at(compilation.file).hoisting;
  if (!plan || !addPchs(compilation, *plan))
    return false;
  compilation.hoisted = plan->hoisted;
  if (compilation.skippedBytes > 0)
    compilation.skippedIncludes = plan->skippedIncludes;
  return true;
}

bool Precompiler::addPchs(Compilation &compilation, const Plan &plan) {
  const auto libraries = llvm::find_if(
      plan.steps, [](const PreambleStep &step) { return step.isLocal || !step.within.empty(); });
  std::set<size_t> missing = branchesOf(plan);
  missing.insert({static_cast<size_t>(libraries - plan.steps.begin()), plan.steps.size()});
  // The layers are of the files on disk. With a header edited in memory, those below it still
  // serve.
  const auto isEditedHeader = [&](const std::string &path) {
    return path != compilation.file && compilation.options.unsaved.contains(path);
  };
  const bool mayBuild =
      cache_.isWritable() &&
      llvm::none_of(llvm::make_first_range(compilation.options.unsaved), isEditedHeader);
  Stack stack;
  const auto adopt = [&](size_t steps) {
    Stack found = load(compilation.file, plan, steps, compilation.side);
    if (found.empty() || llvm::any_of(found, [&](const auto &layer) {
          return llvm::any_of(layer.second->head.includes, isEditedHeader);
        }))
      return false;
    if (!found.at(steps)->isUsable()) {
      missing.erase(missing.lower_bound(steps), missing.end());
      return false;
    }
    missing.erase(missing.begin(), missing.upper_bound(steps));
    stack = std::move(found);
    compilation.pchs.clear();
    for (const auto &[end, stored] : stack)
      compilation.pchs.push_back(
          {stored->entry.body, stored->head.record, &stored->head.trace, stored->head.side});
    compilation.skippedBytes = steps == 0 ? 0 : plan.steps[steps - 1].end;
    return true;
  };
  for (size_t steps = plan.steps.size(); !adopt(steps) && steps > 0;)
    --steps;
  const auto isRuledOut = [&] {
    return !plan.hoisted.empty() && !stack.empty() && stack.rbegin()->second->head.dependsOnOrder;
  };
  while (!missing.empty() && mayBuild && !isRuledOut()) {
    const size_t steps = *missing.begin();
    build(compilation, plan, stack, steps);
    if (!adopt(steps))
      break;
  }
  return stack.contains(plan.hoisted.size()) && !isRuledOut();
}

} // namespace cudalaunch
