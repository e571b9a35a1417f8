#include "lint/analysis/Join.h"

#include "lint/facts/Substitution.h"
#include "lint/support/Paths.h"

#include <set>

namespace cudalaunch {
namespace {

constexpr int kMaxCallerDepth = 4;
/// The instances of a template have the same callers, so a few of them show all the ways.
constexpr size_t kMaxRepeats = 8, kMaxRepeatsOfTemplate = 128;

/// Something that a file defines or does, with that file.
template <class T> using Owned = std::pair<const FileFacts *, const T *>;

std::string nameIn(const std::string &key) {
  return key.substr(0, key.find('(', key.starts_with("(anonymous") ? 1 : 0));
}

/// Equal for configurations whose analysis is the same.
uint64_t signatureOf(const Configuration &configuration, const KernelDigest &kernel) {
  const Launch &launch = configuration.launch;
  uint64_t hash = mixHash(mixHash(launch.site, kernel.hash), hashText(configuration.kernelName));
  const auto add = [&](const Expr &value) {
    hash = mixHash(hash, value.known() ? value.hash() : 0);
  };
  for (const Dim3 *extents : {&launch.grid, &launch.block})
    llvm::for_each(*extents, add);
  add(launch.sharedBytes);
  add(launch.sharedLimit);
  hash = mixHash(hash, launch.hostPointers.size());
  for (const auto &[slot, argument] : launch.arguments)
    if (kernel.slots.contains(slot))
      add(argument);
  for (const SuspiciousConfig &suspicion : launch.suspicions)
    hash = mixHash(hash, hashText(suspicion.part + suspicion.text));
  return mixHash(hash, (configuration.isDispatched ? 1 : 0) + (launch.isUnreached ? 2 : 0) +
                           (launch.isUncalled ? 4 : 0) + (launch.asksDevice ? 8 : 0));
}

template <class T, class Matches> const T *findIn(const std::vector<T> &items, Matches matches) {
  const auto found = llvm::find_if(items, matches);
  return found == items.end() ? nullptr : &*found;
}

class Joiner {
public:
  explicit Joiner(const std::vector<Unit> &units) : units_(units) {
    for (const Unit &unit : units) {
      const FileFacts &facts = unit.facts;
      for (const Kernel &kernel : facts.kernels)
        for (const std::string &name : std::set{kernel.key, kernel.name})
          kernels_[name].emplace_back(&facts, &kernel);
      for (const Call &call : facts.calls) {
        calls_[call.callee].emplace_back(&facts, &call);
        definers_[call.entry].insert(&facts);
      }
      for (const Launch &launch : facts.launches)
        definers_[launch.entry].insert(&facts);
      for (const Site &site : facts.sites)
        joined_.sites.try_emplace(site.id, &site, site.obstacle);
      for (const HostFunction &function : facts.functions)
        functions_.try_emplace({&facts, hashText(function.key)}, &function);
      for (const SharedOptIn &optIn : facts.optIns) {
        int64_t &bytes = optIns_[optIn.kernel.empty() ? facts.path : optIn.kernel];
        bytes = std::max(bytes, optIn.bytes > 0 ? optIn.bytes : INT64_MAX);
      }
    }
  }

  Joined run() {
    for (const Unit &unit : units_)
      for (const Launch &launch : unit.facts.launches)
        addThroughCallers(launch, unit.facts, unit.facts, 0);
    for (const Unit &unit : units_)
      for (const Kernel &kernel : unit.facts.kernels)
        if (launched_.insert(kernel.location).second)
          joined_.configurations.push_back(
              {.kernel = &kernel, .kernelName = kernel.name, .kernelUnit = &unit.facts});
    for (Configuration &configuration : joined_.configurations)
      if (configuration.site && configuration.kernel)
        configuration.sharesKernel = users_[configuration.kernel->location].size() > 1;
    return std::move(joined_);
  }

private:
  /// A folder of samples holds many programs with the same names. A caller means the nearest.
  bool isNearestDefiner(const FileFacts &definer, const std::string &function,
                        const FileFacts &caller) {
    return llvm::all_of(definers_[function], [&](const FileFacts *other) {
      return distance(caller.path, definer.path) <= distance(caller.path, other->path);
    });
  }

  void addThroughCallers(const Launch &launch, const FileFacts &owner, const FileFacts &entryFile,
                         int depth) {
    bool hasCaller = false;
    for (const auto &[file, call] :
         depth < kMaxCallerDepth ? calls_.lookup(launch.entry) : std::vector<Owned<Call>>()) {
      if (!isNearestDefiner(entryFile, launch.entry, *file))
        continue;
      Substitution bind(kUsesInput, [&](const Expr &node) -> std::optional<Expr> {
        if (node.op() != Op::Input)
          return std::nullopt;
        const auto found = call->arguments.find(node.value());
        return found != call->arguments.end()
                   ? found->second
                   : Expr::leaf(Op::Unknown, node.type(),
                                static_cast<int64_t>(mixHash(node.hash(), depth)), node.name());
      });
      Launch called = launch;
      forEachExpr(called, [&](Expr &value) { bind.apply(value); });
      for (const auto &[slot, argument] : launch.arguments)
        if (const Expr root = rootOf(argument);
            root.op() == Op::Input && call->hostPointers.contains(root.value()))
          called.hostPointers.emplace(slot, call->hostPointers.at(root.value()));
      called.entry = call->entry;
      called.isUncalled = false;
      called.asksDevice |= call->asksDevice;
      called.leastSharedLimit = call->asksDevice ? 0 : called.leastSharedLimit;
      called.checkedSizes.insert(call->checkedSizes.begin(), call->checkedSizes.end());
      llvm::append_range(called.path, call->path);
      called.calls.insert(called.calls.begin(), call->location);
      const size_t before = reached_;
      addThroughCallers(called, owner, *file, depth + 1);
      hasCaller |= reached_ > before;
    }
    if (!hasCaller)
      for (Configuration &configuration : configurationsOf(launch)) {
        // Code that asks the device may keep a launch from the newest target.
        const bool hasNewest = !launch.asksDevice &&
                               findKernel(configuration.launch.kernel.name(), owner, true).second;
        add(configuration, owner, false);
        if (hasNewest)
          add(std::move(configuration), owner, true);
      }
  }

  Owned<Kernel> findKernel(const std::string &key, const FileFacts &owner, bool isNewest) const {
    std::optional<std::pair<int, Owned<Kernel>>> best;
    for (const auto &[file, kernel] : kernels_.lookup(key)) {
      const int far = file == &owner ? -1 : distance(owner.path, file->path);
      const bool isNearer = !best || far < best->first;
      const bool isItsNewest = isNewest && best && best->second.first == file && kernel->target > 0;
      if ((file == &owner || kernel->isExternal) && (isNearer || isItsNewest))
        best = {far, {file, kernel}};
    }
    return best && (best->second.second->target > 0) == isNewest ? best->second : Owned<Kernel>();
  }

  /// What the launch's function and file say about it.
  void addSurroundings(Configuration &configuration, const FileFacts &owner) const {
    const Launch &launch = configuration.launch;
    configuration.unit = &owner;
    configuration.syntax = findIn(owner.syntaxes, [&](const LaunchSyntax &syntax) {
      return syntax.site == launch.site && syntax.owner == launch.owner;
    });
    configuration.optedInBytes =
        std::max(optIns_.lookup(owner.path), optIns_.lookup(launch.kernel.name()));
    const auto function = functions_.find({&owner, launch.owner});
    if (function == functions_.end())
      return;
    configuration.mayHaveOtherCallers =
        !launch.calls.empty() && function->second->mayHaveOtherCallers;
    configuration.isInIncompleteCode = function->second->isIncomplete;
  }

  /// Unknowns have other ids in every file and walk, but the same names.
  uint64_t wordingOf(Launch &launch) {
    uint64_t hash = 0;
    forEachExpr(launch, [&](const Expr &value) {
      if (value.type() == Type::Pointer && &value != &launch.kernel)
        return;
      const auto [text, isNew] = texts_.try_emplace(value.hashWithNames());
      if (isNew)
        text->second = hashText(toString(value));
      hash = mixHash(hash, text->second);
    });
    return hash;
  }

  /// Binding rebuilds the same values for each instance of a template. One copy is kept.
  Expr shared(const Expr &value) {
    if (const auto found = values_.find(value.hashWithNames()); found != values_.end())
      return found->second;
    std::vector<Expr> operands;
    llvm::transform(value.operands(), std::back_inserter(operands),
                    [&](const Expr &one) { return shared(one); });
    return values_[value.hashWithNames()] =
               value.isLeaf() ? value : Expr::make(value.op(), value.type(), operands);
  }

  void add(Configuration configuration, const FileFacts &owner, bool isNewest) {
    const auto outcome = joined_.sites.find(configuration.launch.site);
    if (outcome == joined_.sites.end())
      return;
    ++reached_;
    configuration.site = outcome->second.site;
    std::string obstacle = "the kernel comes from a pointer whose value the code does not show";
    if (const Expr &kernel = configuration.launch.kernel;
        kernel.op() == Op::Function && !kernel.name().empty()) {
      std::tie(configuration.kernelUnit, configuration.kernel) =
          findKernel(kernel.name(), owner, isNewest);
      configuration.kernelName =
          configuration.kernel ? configuration.kernel->name : nameIn(kernel.name());
      obstacle = "the body of kernel '" + configuration.kernelName + "' is in no file of this run" +
                 (owner.errorCount > 0 ? ", or a compiler error hides it" : "") +
                 ", so only the block was checked";
    }
    if (configuration.kernel) {
      launched_.insert(configuration.kernel->location);
      users_[configuration.kernel->location].emplace(configuration.site->id,
                                                     configuration.kernel->key);
      obstacle.clear();
    }
    if (!outcome->second.obstacle.empty())
      outcome->second.obstacle = obstacle;
    const Kernel *kernel = configuration.kernel;
    static const KernelDigest kNotAvailable;
    const uint64_t signature = signatureOf(configuration, kernel ? kernel->digest : kNotAvailable);
    if (!wordings_.insert(mixHash(signature, wordingOf(configuration.launch))).second)
      return;

    const auto [index, isFirst] = seen_.try_emplace(signature, joined_.configurations.size());
    if (isFirst) {
      addSurroundings(configuration, owner);
      forEachExpr(configuration.launch, [&](Expr &value) { value = shared(value); });
      joined_.configurations.push_back(std::move(configuration));
    } else if (auto &repeats = joined_.configurations[index->second].repeats;
               repeats.size() < kMaxRepeats &&
               ++repeatCounts_[{configuration.site, kernel ? kernel->location : Location()}] <=
                   kMaxRepeatsOfTemplate) {
      forEachExpr(configuration.launch, [&](Expr &value) { value = shared(value); });
      repeats.push_back(std::move(configuration.launch));
    }
  }

  const std::vector<Unit> &units_;
  llvm::StringMap<std::vector<Owned<Kernel>>> kernels_;
  llvm::StringMap<std::vector<Owned<Call>>> calls_;
  llvm::StringMap<std::set<const FileFacts *>> definers_;
  std::set<Location> launched_;
  std::map<std::pair<const Site *, Location>, size_t> repeatCounts_;
  std::map<uint64_t, size_t> seen_;
  std::set<uint64_t> wordings_;
  llvm::DenseMap<uint64_t, uint64_t> texts_;
  llvm::DenseMap<uint64_t, Expr> values_;
  std::map<std::pair<const FileFacts *, uint64_t>, const HostFunction *> functions_;
  /// By kernel key, or by file where the code does not show the kernel.
  llvm::StringMap<int64_t> optIns_;
  /// The sites and instances of the kernel that is written at a place.
  std::map<Location, std::set<std::pair<uint64_t, std::string>>> users_;
  size_t reached_ = 0;
  Joined joined_;
};

} // namespace

Joined join(const std::vector<Unit> &units) { return Joiner(units).run(); }

} // namespace cudalaunch
