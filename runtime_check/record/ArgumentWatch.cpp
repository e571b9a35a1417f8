#include "runtime_check/record/ArgumentWatch.h"

#include <algorithm>
#include <future>
#include <utility>

namespace cudalaunch::check {
namespace {

#define ID(name) CUPTI_DRIVER_TRACE_CBID_##name
constexpr CUpti_CallbackId kLaunches[] = {
    ID(cuLaunchKernel),        ID(cuLaunchKernel_ptsz),       ID(cuLaunchKernelEx),
    ID(cuLaunchKernelEx_ptsz), ID(cuLaunchCooperativeKernel), ID(cuLaunchCooperativeKernel_ptsz)};
/// After these, a kernel's handle may come to stand for another kernel.
constexpr CUpti_CallbackId kUnloads[] = {ID(cuModuleUnload), ID(cuLibraryUnload)};
/// The parameters of each start with the place for the executable graph, and then the graph.
constexpr CUpti_CallbackId kInstantiations[] = {
    ID(cuGraphInstantiate), ID(cuGraphInstantiate_v2), ID(cuGraphInstantiateWithFlags),
    ID(cuGraphInstantiateWithParams), ID(cuGraphInstantiateWithParams_ptsz)};
/// The parameters of these and the next start with the executable graph.
constexpr CUpti_CallbackId kGraphLaunches[] = {ID(cuGraphLaunch), ID(cuGraphLaunch_ptsz)};
constexpr CUpti_CallbackId kGraphChanges[] = {ID(cuGraphExecDestroy),
                                              ID(cuGraphExecUpdate),
                                              ID(cuGraphExecUpdate_v2),
                                              ID(cuGraphExecNodeSetParams),
                                              ID(cuGraphExecKernelNodeSetParams),
                                              ID(cuGraphExecKernelNodeSetParams_v2),
                                              ID(cuGraphExecChildGraphNodeSetParams)};
#undef ID

/// The IDs of the nodes that this thread's instantiation has made, each with its original's.
thread_local std::optional<std::vector<std::pair<uint64_t, uint64_t>>> clones;

bool isAmong(CUpti_CallbackId id, std::span<const CUpti_CallbackId> ids) {
  return std::ranges::find(ids, id) != ids.end();
}

uint64_t idOf(CUgraphNode node) {
  uint64_t id = 0;
  cuptiGetGraphNodeId(node, &id);
  return id;
}

/// Empty if the driver does not tell. The handle may be a `CUkernel` in the guise of a function.
std::optional<std::vector<ParameterPlace>> layoutOf(CUfunction handle) {
  CUfunction function = handle;
  if (int registers = 0;
      cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, handle) != CUDA_SUCCESS &&
      cuKernelGetFunction(&function, reinterpret_cast<CUkernel>(handle)) != CUDA_SUCCESS)
    return std::nullopt;
  return parametersOf(function);
}

/// What the `extra` of a launch holds.
std::span<const char> packedIn(void **extra) {
  const char *start = nullptr;
  size_t bytes = 0;
  for (; extra && *extra != CU_LAUNCH_PARAM_END; extra += 2)
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
      start = static_cast<const char *>(extra[1]);
    else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE)
      bytes = *static_cast<const size_t *>(extra[1]);
  return {start, start ? bytes : 0};
}

/// CUPTI does not support calls to CUDA from a callback.
template <class Work> auto onOtherThread(const Work &work) {
  return std::async(std::launch::async, work).get();
}

} // namespace

std::vector<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> ArgumentWatch::callbacks() {
  std::vector<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> all = {
      {CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED},
      {CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING}};
  for (const auto ids : std::initializer_list<std::span<const CUpti_CallbackId>>{
           kLaunches, kUnloads, kInstantiations, kGraphLaunches, kGraphChanges})
    for (const CUpti_CallbackId id : ids)
      all.emplace_back(CUPTI_CB_DOMAIN_DRIVER_API, id);
  return all;
}

void ArgumentWatch::onCallback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
  const bool isResource = domain == CUPTI_CB_DOMAIN_RESOURCE;
  if (isResource && id == CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED) {
    const auto *graph = static_cast<const CUpti_GraphData *>(
        static_cast<const CUpti_ResourceData *>(data)->resourceDescriptor);
    if (clones)
      clones->emplace_back(idOf(graph->node), idOf(graph->originalNode));
    return;
  }
  if (isResource || isAmong(id, kUnloads)) {
    const std::scoped_lock lock(mutex_);
    return layouts_.clear();
  }

  const auto &call = *static_cast<const CUpti_CallbackData *>(data);
  if (call.callbackSite == CUPTI_API_ENTER) {
    if (isAmong(id, kInstantiations))
      clones.emplace();
    return;
  }
  // Only the pointers of a call that the driver accepted are safe to follow.
  if (*static_cast<const CUresult *>(call.functionReturnValue) != CUDA_SUCCESS)
    return clones.reset();
  if (const std::optional<Request> request = Request::of(id, call))
    return onLaunch(*request, call.correlationId);
  if (isAmong(id, kInstantiations)) {
    const auto &made = *static_cast<const cuGraphInstantiate_params *>(call.functionParams);
    return onInstantiated(call.context, made.hGraph, *made.phGraphExec);
  }
  const std::scoped_lock lock(mutex_);
  const auto graph = graphs_.find(*static_cast<const CUgraphExec *>(call.functionParams));
  if (graph == graphs_.end())
    return;
  if (isAmong(id, kGraphLaunches))
    backlog_.addGraphLaunch(call.correlationId, graph->second);
  else
    graphs_.erase(graph);
}

void ArgumentWatch::onLaunch(const Request &request, uint32_t correlation) {
  std::unique_lock lock(mutex_);
  auto known = layouts_.find(request.handle);
  if (known == layouts_.end()) {
    lock.unlock();
    Layout layout = onOtherThread([&] {
      enter(request.context);
      return layoutOf(request.handle);
    });
    lock.lock();
    known = layouts_.emplace(request.handle, std::move(layout)).first;
  }
  if (Arguments arguments = spell(known->second, request.parameters, request.extra))
    backlog_.addLaunch(correlation, std::move(*arguments));
}

void ArgumentWatch::onInstantiated(CUcontext context, CUgraph graph, CUgraphExec executable) {
  // One form of the call may have gone through another.
  if (!clones)
    return;
  const auto made = *std::exchange(clones, std::nullopt);
  const auto nodes = std::make_shared<NodeArguments>();
  onOtherThread([&] {
    enter(context);
    readNodes(graph, *nodes);
  });
  for (const auto &[clone, original] : made)
    if (const auto found = nodes->find(original); found != nodes->end())
      nodes->emplace(clone, found->second);
  const std::scoped_lock lock(mutex_);
  graphs_[executable] = nodes;
}

void ArgumentWatch::enter(CUcontext context) {
  CUdevice device = 0;
  if (cuCtxSetCurrent(context) != CUDA_SUCCESS || !gpu().empty() ||
      cuCtxGetDevice(&device) != CUDA_SUCCESS)
    return;
  std::string name = nameOf(device);
  const std::scoped_lock lock(mutex_);
  gpu_ = std::move(name);
}

void ArgumentWatch::readNodes(CUgraph graph, NodeArguments &nodes) {
  size_t count = 0;
  cuGraphGetNodes(graph, nullptr, &count);
  std::vector<CUgraphNode> all(count);
  if (count == 0 || cuGraphGetNodes(graph, all.data(), &count) != CUDA_SUCCESS)
    return;
  for (CUgraphNode node : all) {
    CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
    cuGraphNodeGetType(node, &type);
    // The nodes of an inner graph run under IDs that no callback tells, and might pass for others.
    if (type == CU_GRAPH_NODE_TYPE_GRAPH || type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
      return nodes.clear();
    CUDA_KERNEL_NODE_PARAMS kernel{};
    if (type != CU_GRAPH_NODE_TYPE_KERNEL ||
        cuGraphKernelNodeGetParams(node, &kernel) != CUDA_SUCCESS)
      continue;
    const Layout layout =
        layoutOf(kernel.func ? kernel.func : reinterpret_cast<CUfunction>(kernel.kern));
    const uint64_t id = idOf(node);
    const std::scoped_lock lock(mutex_);
    nodes[id] = spell(layout, kernel.kernelParams, kernel.extra);
  }
}

Arguments ArgumentWatch::spell(const Layout &layout, void **parameters, void **extra) {
  if (!layout)
    return std::nullopt;
  const std::span<const char> packed = packedIn(extra);
  std::vector<std::string> arguments;
  arguments.reserve(layout->size());
  for (const auto &[offset, bytes] : *layout) {
    if (!parameters && offset + bytes > packed.size())
      return std::nullopt;
    const char *start =
        parameters ? static_cast<const char *>(parameters[arguments.size()]) : &packed[offset];
    arguments.push_back(speller_.spell({start, bytes}));
  }
  return arguments;
}

Arguments ArgumentWatch::take(uint32_t correlation, uint64_t node) {
  const std::scoped_lock lock(mutex_);
  return backlog_.take(correlation, node);
}

std::string ArgumentWatch::gpu() {
  const std::scoped_lock lock(mutex_);
  return gpu_;
}

} // namespace cudalaunch::check
