// The driver's functions, under names that hide those of cuda.h. They are looked up when the
// program loads, and not linked: a manylinux wheel may not need libcuda, and the helper must start
// on a driver that lacks some of them, to say that it is too old.
#pragma once

#include <cuda.h>

namespace cudalaunch::check {

/// Throws if there is no driver, or too old a one. Else all functions below are there.
int driverVersion();
/// Null if the driver lacks it.
void *driverSymbol(const char *name);

#define IMPORT_AS(name, symbol)                                                                    \
  inline const auto name = reinterpret_cast<decltype(&::name)>(driverSymbol(#symbol))
// By now the macros of cuda.h have added the version, as in cuMemGetInfo_v2.
#define IMPORT(name) IMPORT_AS(name, name)

IMPORT(cuArray3DGetDescriptor);
IMPORT(cuCtxGetCurrent);
IMPORT(cuCtxGetDevice);
IMPORT(cuCtxPopCurrent);
IMPORT(cuCtxPushCurrent);
IMPORT(cuCtxSetCurrent);
IMPORT(cuCtxSynchronize);
IMPORT(cuDeviceGet);
IMPORT(cuDeviceGetAttribute);
IMPORT(cuDeviceGetName);
IMPORT(cuDevicePrimaryCtxRetain);
IMPORT(cuDriverGetVersion);
IMPORT(cuEventCreate);
IMPORT(cuEventDestroy);
IMPORT(cuEventRecord);
IMPORT(cuFuncGetAttribute);
IMPORT(cuFuncGetModule);
IMPORT(cuFuncGetName);
IMPORT(cuFuncGetParamInfo);
IMPORT(cuFuncLoad);
IMPORT(cuFuncSetAttribute);
IMPORT(cuGetErrorString);
IMPORT(cuGraphGetNodes);
IMPORT(cuGraphKernelNodeGetParams);
IMPORT(cuGraphNodeGetType);
IMPORT(cuInit);
IMPORT(cuKernelGetFunction);
IMPORT(cuKernelGetName);
IMPORT(cuLaunchKernel);
IMPORT(cuLaunchKernelEx);
IMPORT(cuMemAddressFree);
IMPORT(cuMemAddressReserve);
IMPORT(cuMemCreate);
IMPORT(cuMemGetAllocationGranularity);
IMPORT(cuMemGetInfo);
IMPORT(cuMemMap);
IMPORT(cuMemRelease);
IMPORT(cuMemSetAccess);
IMPORT(cuMemUnmap);
IMPORT(cuMemcpy3DAsync);
IMPORT(cuMemcpyAsync);
IMPORT(cuMemcpyDtoHAsync);
IMPORT(cuMemcpyHtoDAsync);
IMPORT(cuMemsetD8Async);
IMPORT(cuModuleEnumerateFunctions);
IMPORT(cuModuleGetFunction);
IMPORT(cuModuleGetFunctionCount);
IMPORT(cuModuleGetGlobal);
IMPORT(cuModuleLoadData);
IMPORT(cuModuleUnload);
IMPORT(cuOccupancyMaxActiveBlocksPerMultiprocessor);
IMPORT(cuPointerGetAttribute);
IMPORT(cuStreamCreate);
IMPORT(cuStreamDestroy);
IMPORT(cuStreamSynchronize);
// Its second version came with CUDA 12.8, and has the same parameters.
IMPORT_AS(cuEventElapsedTime, cuEventElapsedTime);

#undef IMPORT
#undef IMPORT_AS

} // namespace cudalaunch::check
