// Follows a program's calls to the driver, and stops at the launches that the plan wants replayed.
#pragma once

#include "runtime_check/core/Journal.h"
#include "runtime_check/replay/Gate.h"
#include "runtime_check/replay/Inventory.h"
#include "runtime_check/replay/Request.h"

namespace cudalaunch::check {

class Interceptor {
public:
  explicit Interceptor(Plan plan);

  void onDriverCall(CUpti_CallbackId id, const CUpti_CallbackData &call);
  void onResource(CUpti_CallbackId id, const CUpti_ResourceData &resource);
  /// Writes to the journal, unless it only repeats why a site was skipped.
  void note(const Entry &entry);

private:
  std::vector<int> match(const Request &request);
  bool isDue(const Request &request, int site);
  void replay(const Request &request, int site, const std::vector<int> &matched);
  ModuleSymbols symbolsOfModule(CUfunction function);

  const Plan plan_;
  Gate gate_;
  /// Guards what follows, and is never held over a call to the driver.
  std::recursive_mutex mutex_;
  Journal journal_;
  Inventory inventory_;
  std::map<uint32_t, ModuleSymbols> modules_;
  std::map<std::string, std::vector<int>, std::less<>> sitesOfKernel_;
};

} // namespace cudalaunch::check
