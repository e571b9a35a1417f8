#include "runtime_check/replay/Interceptor.h"

#include "runtime_check/core/Serialize.h"
#include "runtime_check/core/ThreadWatch.h"
#include "runtime_check/core/Trials.h"
#include "runtime_check/core/Turn.h"
#include "runtime_check/replay/Callers.h"
#include "runtime_check/replay/Experiment.h"

#include <algorithm>
#include <cstring>
#include <future>
#include <ranges>
#include <unistd.h>

namespace cudalaunch::check {
namespace {

/// CUPTI does not support calls to CUDA from a callback, so a replay has a thread of its own.
thread_local bool isReplayThread = false;
/// The driver calls some of its own entry points.
thread_local int callDepth = 0;

std::optional<int64_t> integerArgument(const Request &request, size_t index, int bytes) {
  if (!request.parameters || (bytes != 4 && bytes != 8))
    return std::nullopt;
  return bytes == 4 ? *static_cast<const int32_t *>(request.parameters[index])
                    : *static_cast<const int64_t *>(request.parameters[index]);
}

/// Every GPU's work must end, since one may write to another's memory.
void finishWork(const Inventory &inventory, CUcontext own) {
  for (CUcontext context : inventory.contexts)
    if (context != own && cuCtxSetCurrent(context) == CUDA_SUCCESS)
      cuCtxSynchronize();
  require(cuCtxSetCurrent(own), "entering the program's context");
  require(cuCtxSynchronize(), "the program's earlier GPU work failed");
}

} // namespace

Interceptor::Interceptor(std::string planFile)
    : planFile_(std::move(planFile)), plan_(deserialize<Plan>(readFile(planFile_))),
      journal_(readJournal(plan_.journal)) {}

void Interceptor::onDriverCall(CUpti_CallbackId id, const CUpti_CallbackData &call) {
  if (isReplayThread)
    return;
  const bool entering = call.callbackSite == CUPTI_API_ENTER;
  if (entering && callDepth == 0)
    if (const std::optional<Request> request = Request::of(id, call)) {
      const std::vector<int> matched = match(*request);
      for (const int site : matched)
        if (isDue(*request, site))
          replay(*request, site, matched);
    }

  if (entering && callDepth++ == 0)
    gate_.enter();
  {
    const std::scoped_lock lock(mutex_);
    inventory_.noteCall(id, call);
  }
  // The call that loaded this library has an exit but no entry.
  if (entering || callDepth == 0)
    return;
  if (--callDepth > 0)
    return;
  gate_.leave();
  if (const std::optional<Request> request = Request::withObstacle(id, call))
    noteObstacle(*request);
}

void Interceptor::noteObstacle(Request request) {
  const std::string symbol = std::async(std::launch::async, [&] {
                               isReplayThread = true;
                               return request.findSymbol();
                             }).get();
  request.symbol = symbol.c_str();
  for (const int site : match(request))
    if (isDue(request, site))
      note({Event::Skipped, site, request.obstacle});
}

void Interceptor::onResource(CUpti_CallbackId id, const CUpti_ResourceData &resource) {
  const std::scoped_lock lock(mutex_);
  const auto *module = static_cast<const CUpti_ModuleResourceData *>(resource.resourceDescriptor);
  if (id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED)
    inventory_.contexts.insert(resource.context);
  else if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
    inventory_.forgetContext(resource.context);
  else if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED)
    inventory_.noteModule(modules_[module->moduleId] =
                              symbolsOf({module->pCubin, module->cubinSize}));
  else if (id == CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING)
    modules_.erase(module->moduleId);
}

void Interceptor::onFork() {
  const std::scoped_lock lock(mutex_);
  inventory_.noteFork();
}

bool Interceptor::isOver() {
  const std::scoped_lock lock(mutex_);
  over_ = over_ || access(planFile_.c_str(), F_OK) != 0;
  return over_;
}

void Interceptor::note(const Entry &entry) {
  const std::scoped_lock lock(mutex_);
  if (isOver())
    return;
  if (entry.event == Event::Skipped && std::ranges::any_of(journal_, [&](const Entry &old) {
        return old.event == entry.event && old.site == entry.site && old.text == entry.text;
      }))
    return;
  journal_.push_back(entry);
  record(plan_.journal, entry);
}

std::vector<int> Interceptor::match(const Request &request) {
  if (!request.symbol)
    return {};
  std::unique_lock lock(mutex_);
  auto known = sitesOfKernel_.find(request.symbol);
  if (known == sitesOfKernel_.end())
    known =
        sitesOfKernel_.emplace(request.symbol, sitesOfKernel(plan_.sites, request.symbol)).first;
  const std::vector<int> &sites = known->second;
  if (std::ranges::none_of(sites, [&](int site) { return isDue(request, site); }))
    return {};
  lock.unlock();
  const auto integer = [&](size_t index, int bytes) {
    return integerArgument(request, index, bytes);
  };
  return matchSites(plan_.sites, sites, {request.symbol, request.geometry, integer, callers});
}

bool Interceptor::isDue(const Request &request, int site) {
  const std::scoped_lock lock(mutex_);
  return !over_ && plan_.sites[site].wanted && isNews(journal_, site, request.geometry);
}

bool Interceptor::mayReplay(const Request &request, int site) {
  const std::scoped_lock lock(mutex_);
  // Another thread or process may have got here first.
  if (isOver() || !isDue(request, site))
    return false;
  if (inventory_.captures > 0)
    note({Event::Skipped, site,
          "a graph is being captured; launch the kernel once outside the capture"});
  else if (replaysOf(journal_, request.symbol) >= plan_.settings.maxReplays)
    note({Event::Skipped, site, "the kernel has had all its replays (--max-replays)"});
  else
    return true;
  return false;
}

void Interceptor::replay(const Request &request, int index, const std::vector<int> &matched) {
  const Site &site = plan_.sites[index];
  const Settings &settings = plan_.settings;
  const bool alone = gate_.close(std::chrono::duration<double>(settings.timeoutSeconds));
  const std::unique_ptr<Gate, void (*)(Gate *)> reopen(&gate_, [](Gate *gate) { gate->open(); });
  if (!mayReplay(request, index))
    return;
  if (!alone)
    return note({Event::Failed, index, "another thread did not return from the driver"});

  Watchdog watchdog(plan_.journal, index);
  const auto onReplayThread = [&](const char *activity, const std::function<void()> &work) {
    watchdog.step(settings.timeoutSeconds, activity);
    watchdog.watch([&] {
      isReplayThread = true;
      require(cuCtxSetCurrent(request.context), "entering the program's context");
      work();
    });
  };
  const auto inventoryNow = [&] {
    const std::scoped_lock lock(mutex_);
    return inventory_;
  };
  std::optional<Turn> turn;
  try {
    // Before the turn is taken, since this work may wait for a process that waits for its turn.
    onReplayThread("the program's earlier GPU work",
                   [&] { finishWork(inventoryNow(), request.context); });
    turn.emplace(plan_.journal);

    std::unique_lock lock(mutex_);
    journal_ = readJournal(plan_.journal);
    if (!mayReplay(request, index))
      return;
    std::vector<Trial> trials = planTrials(site, request.geometry, settings);
    avoidFailures(trials, journal_, index);
    lock.unlock();

    note({Event::Started, index, toText(request.geometry.block)});
    Replay result;
    const pid_t thread = threadId();
    onReplayThread("loading the kernel", [&] {
      const auto findSymbols = [&](CUfunction function) { return symbolsOfModule(function); };
      // Loading a kernel can load its module, and the inventory must know that.
      const Call call = request.toCall();
      const Inventory inventory = inventoryNow();
      result = runExperiment({site, settings, inventory, call, findSymbols, thread},
                             std::move(trials), watchdog);
    });
    for (const int other : matched)
      if (other != index)
        result.caveats.push_back(
            format("the launch may have come from line %d instead; build with -g to tell",
                   plan_.sites[other].line));
    note({Event::Finished, index, "", std::move(result)});
  } catch (const std::exception &error) {
    note({Event::Failed, index, error.what()});
  }
}

ModuleSymbols Interceptor::symbolsOfModule(CUfunction function) {
  const std::string name = nameOf(function);
  CUmodule module = nullptr;
  require(cuFuncGetModule(&module, function), "finding the kernel's module");
  std::vector<ModuleSymbols> holders;
  {
    const std::scoped_lock lock(mutex_);
    for (const ModuleSymbols &symbols : modules_ | std::views::values)
      if (symbols.functions.contains(name))
        holders.push_back(symbols);
  }
  if (holders.empty())
    throw Error("the kernel's module was loaded unseen, so its variables are not known");

  // CUPTI does not say which handle a cubin gets, and a template's kernel can be in several.
  std::erase_if(holders, [&](const ModuleSymbols &symbols) {
    return holders.size() > 1 && std::ranges::any_of(symbols.variables, [&](const auto &variable) {
             CUdeviceptr address = 0;
             return cuModuleGetGlobal(&address, nullptr, module, variable.c_str()) != CUDA_SUCCESS;
           });
  });
  if (holders.empty())
    throw Error("the variables of the kernel's module cannot be found");
  return std::ranges::max(holders, {}, [](const ModuleSymbols &s) { return s.variables.size(); });
}

} // namespace cudalaunch::check
