// Keeps the arguments of each launch, which CUPTI's activity records lack, until its record comes.
#pragma once

#include "runtime_check/core/ArgumentSpeller.h"
#include "runtime_check/core/Backlog.h"
#include "runtime_check/replay/Request.h"

#include <mutex>

namespace cudalaunch::check {

class ArgumentWatch {
public:
  /// The few that it needs; each one costs the program time.
  static std::vector<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> callbacks();
  void onCallback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data);

  Arguments take(uint32_t correlation, uint64_t node);
  /// The name of the first GPU that got work.
  std::string gpu();

private:
  using Layout = std::optional<std::vector<ParameterPlace>>;

  void onLaunch(const Request &request, uint32_t correlation);
  void onInstantiated(CUcontext context, CUgraph graph, CUgraphExec executable);
  /// These two call the driver, so they are not for a callback's own thread.
  void enter(CUcontext context);
  void readNodes(CUgraph graph, NodeArguments &nodes);
  /// With the lock held.
  Arguments spell(const Layout &layout, void **parameters, void **extra);

  /// Guards what follows, and is never held over a call to the driver.
  std::mutex mutex_;
  std::string gpu_;
  ArgumentSpeller speller_;
  Backlog backlog_;
  std::unordered_map<CUfunction, Layout> layouts_;
  std::unordered_map<CUgraphExec, std::shared_ptr<const NodeArguments>> graphs_;
};

} // namespace cudalaunch::check
