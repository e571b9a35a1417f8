#include "runtime_check/replay/Request.h"

namespace cudalaunch::check {
namespace {

template <class Config, class Parameters>
Request requestOf(const CUpti_CallbackData &call, const Config &config, const Parameters &launch) {
  return {.symbol = call.symbolName,
          .context = call.context,
          .handle = launch.f,
          .geometry = {{config.gridDimX, config.gridDimY, config.gridDimZ},
                       {config.blockDimX, config.blockDimY, config.blockDimZ},
                       config.sharedMemBytes},
          .parameters = launch.kernelParams};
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
