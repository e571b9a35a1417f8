// CUDA's runtime and driver APIs, and the helpers of NVIDIA's samples.
#include "lint/library/Library.h"

namespace cudalaunch {

std::span<const Model> runtimeModels() {
  using enum HostEvent::Kind;
  static const auto kModels = std::to_array<Model>({
      // One name a row, since the tokens of a file are held against these.
      {"cudaLaunchKernel", lib::Launch{.mayBeCooperativeOrClustered = false}},
      {"cudaLaunchCooperativeKernel", lib::Launch{}},
      {"cudaLaunchKernelEx", lib::Launch{.takesConfig = true, .takesList = false}},
      {"cudaLaunchKernelExC", lib::Launch{.takesConfig = true}},

      {"cudaMalloc cudaMallocManaged cudaMallocHost cudaHostAlloc cudaMallocAsync",
       lib::Allocation{1}},

      {"cudaMallocPitch", lib::Allocation{std::nullopt}},
      {"cudaFuncSetAttribute cuFuncSetAttribute cudaKernelSetAttributeForDevice",
       lib::KernelAttribute{0, 1, 2}},
      {"cuKernelSetAttribute", lib::KernelAttribute{2, 0, 1}},
      {"cudaGetDeviceProperties* cudaDeviceGetAttribute cuDeviceGetAttribute cudaFuncGetAttributes "
       "cuFuncGetAttribute cuDeviceComputeCapability cudaOccupancy* cuOccupancy*",
       lib::DeviceQuery{}},

      {"cu*Graph*KernelNode[GS]etParams* cu*Graph*Node[GS]etParams", lib::KernelNodeAccess{}},

      {"cudaGetLastError cudaPeekAtLastError", lib::HostCall{ErrorCheck}},
      {"cudaEventRecord*", lib::HostCall{EventRecord}},
      {"cudaStreamSynchronize", lib::HostCall{Wait, 0}},
      {"cu*Synchronize", lib::HostCall{Wait}},
      {"cudaMem*Async", lib::HostCall{StreamWork, lib::HostCall::kLast}},
      {"cudaMemcpy*", lib::HostCall{Copy}},
      {"cudaGetErrorString cudaGetErrorName cudaMemset cudaConfigureCall", lib::NoWait{}},
      {"sdkStartTimer sdkStopTimer", lib::Stopwatch{}},
      {"cu*", lib::HostCall{MayWait}},
  });
  return kModels;
}

} // namespace cudalaunch
