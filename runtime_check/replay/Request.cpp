#include "runtime_check/replay/Request.h"

namespace cudalaunch::check {
namespace {

template <class Config> Geometry geometryOf(const Config &config) {
  return {{config.gridDimX, config.gridDimY, config.gridDimZ},
          {config.blockDimX, config.blockDimY, config.blockDimZ},
          config.sharedMemBytes};
}

template <class Config, class Parameters>
Request requestOf(const CUpti_CallbackData &call, const Config &config, const Parameters &launch) {
  return {.symbol = call.symbolName,
          .context = call.context,
          .handle = launch.f,
          .geometry = geometryOf(config),
          .parameters = launch.kernelParams};
}

template <class Launch>
Request requestWith(const char *obstacle, const CUpti_CallbackData &call, CUfunction handle,
                    const Launch &launch) {
  return {.context = call.context,
          .handle = handle,
          .geometry = geometryOf(launch),
          .parameters = launch.kernelParams,
          .obstacle = obstacle};
}

template <class Node>
std::optional<Request> requestOfNode(const CUpti_CallbackData &call, const Node &node) {
  CUfunction handle = node.func;
  if constexpr (requires { node.kern; })
    if (!handle)
      handle = reinterpret_cast<CUfunction>(node.kern);
  return requestWith("it is a node of a graph, which cannot be stopped there; launch the kernel "
                     "once outside the graph",
                     call, handle, node);
}

std::optional<Request> requestOfNode(const CUpti_CallbackData &call,
                                     const CUgraphNodeParams &node) {
  if (node.type != CU_GRAPH_NODE_TYPE_KERNEL)
    return std::nullopt;
  return requestOfNode(call, node.kernel);
}

/// These signal to the program's other work, which a replay must not do.
bool ordersWork(const CUlaunchAttribute &attribute) {
  return attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION ||
         attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT ||
         attribute.id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT;
}

const char *packedArguments(void **extra) {
  for (; extra && *extra != CU_LAUNCH_PARAM_END; extra += 2)
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
      return static_cast<const char *>(extra[1]);
  throw Error("the launch has no arguments");
}

} // namespace

// A per-thread form (_ptsz) has the same parameters as the plain one.
std::optional<Request> Request::of(CUpti_CallbackId id, const CUpti_CallbackData &call) {
  switch (id) {
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel:
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz: {
    const auto &launch = *static_cast<const cuLaunchKernel_params *>(call.functionParams);
    Request request = requestOf(call, launch, launch);
    request.extra = launch.extra;
    return request;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx:
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz: {
    const auto &launch = *static_cast<const cuLaunchKernelEx_params *>(call.functionParams);
    if (!launch.config)
      return std::nullopt;
    Request request = requestOf(call, *launch.config, launch);
    request.extra = launch.extra;
    request.attributes.assign(launch.config->attrs, launch.config->attrs + launch.config->numAttrs);
    std::erase_if(request.attributes, ordersWork);
    return request;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel:
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz: {
    const auto &launch =
        *static_cast<const cuLaunchCooperativeKernel_params *>(call.functionParams);
    Request request = requestOf(call, launch, launch);
    CUlaunchAttribute &attribute = request.attributes.emplace_back();
    attribute.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
    attribute.value.cooperative = 1;
    return request;
  }
  default:
    return std::nullopt;
  }
}

std::optional<Request> Request::withObstacle(CUpti_CallbackId id, const CUpti_CallbackData &call) {
  if (!call.functionReturnValue ||
      *static_cast<const CUresult *>(call.functionReturnValue) != CUDA_SUCCESS)
    return std::nullopt;
#define NODE_CALL(name)                                                                            \
  case CUPTI_DRIVER_TRACE_CBID_##name:                                                             \
    return requestOfNode(call, *static_cast<const name##_params *>(call.functionParams)->nodeParams)
  switch (id) {
    NODE_CALL(cuGraphAddKernelNode);
    NODE_CALL(cuGraphAddKernelNode_v2);
    NODE_CALL(cuGraphKernelNodeSetParams);
    NODE_CALL(cuGraphKernelNodeSetParams_v2);
    NODE_CALL(cuGraphExecKernelNodeSetParams);
    NODE_CALL(cuGraphExecKernelNodeSetParams_v2);
    NODE_CALL(cuGraphAddNode);
    NODE_CALL(cuGraphAddNode_v2);
    NODE_CALL(cuGraphNodeSetParams);
    NODE_CALL(cuGraphExecNodeSetParams);
#undef NODE_CALL
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernelMultiDevice: {
    // Every GPU gets the same kernel, grid and block.
    const CUDA_LAUNCH_PARAMS &first =
        *static_cast<const cuLaunchCooperativeKernelMultiDevice_params *>(call.functionParams)
             ->launchParamsList;
    return requestWith("it is a multi-device launch, and a replay holds only one GPU", call,
                       first.function, first);
  }
  default:
    return std::nullopt;
  }
}

std::string Request::findSymbol() const {
  if (context)
    require(cuCtxSetCurrent(context), "entering the program's context");
  const char *name = nullptr;
  if (cuFuncGetName(&name, handle) != CUDA_SUCCESS)
    require(cuKernelGetName(&name, reinterpret_cast<CUkernel>(handle)), "naming a kernel");
  return name;
}

Call Request::toCall() const {
  Call call{.function = handle, .geometry = geometry, .attributes = attributes};
  if (int registers = 0; cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, handle))
    require(cuKernelGetFunction(&call.function, reinterpret_cast<CUkernel>(handle)),
            "loading the kernel");
  for (const auto &[offset, bytes] : parametersOf(call.function))
    call.arguments.emplace_back(parameters
                                    ? static_cast<const char *>(parameters[call.arguments.size()])
                                    : packedArguments(extra) + offset,
                                bytes);
  return call;
}

} // namespace cudalaunch::check
