// Follows a program's calls to the driver, and stops at the launches that the plan wants replayed.
#pragma once

#include "runtime_check/core/Journal.h"
#include "runtime_check/replay/Gate.h"
#include "runtime_check/replay/Inventory.h"
#include "runtime_check/replay/Request.h"

namespace cudalaunch::check {

class Interceptor {
public:
  explicit Interceptor(std::string planFile);

  void onDriverCall(CUpti_CallbackId id, const CUpti_CallbackData &call);
  void onResource(CUpti_CallbackId id, const CUpti_ResourceData &resource);
  void onFork();
  /// Writes to the journal, unless it only repeats why a site was skipped.
  void note(const Entry &entry);

private:
  std::vector<int> match(const Request &request);
  /// Tells the sites of a launch that is not replayed why.
  void noteObstacle(Request request);
  bool isDue(const Request &request, int site);
  /// Notes the reason if a launch that is due may not be replayed.
  bool mayReplay(const Request &request, int site);
  /// The checker removes the plan when the run is over, which a child process can outlive.
  bool isOver();
  void replay(const Request &request, int site, const std::vector<int> &matched);
  ModuleSymbols symbolsOfModule(CUfunction function);

  const std::string planFile_;
  const Plan plan_;
  Gate gate_;
  /// Guards what follows, and is never held over a call to the driver.
  std::recursive_mutex mutex_;
  bool over_ = false;
  Journal journal_;
  Inventory inventory_;
  std::map<uint32_t, ModuleSymbols> modules_;
  std::map<std::string, std::vector<int>, std::less<>> sitesOfKernel_;
};

} // namespace cudalaunch::check
