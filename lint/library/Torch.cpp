// PyTorch. What needs a body, such as a tensor accessor, is in include/torch.
#include "lint/library/Library.h"

namespace cudalaunch {

std::span<const Model> torchModels() {
  static const auto kModels = std::to_array<Model>({
      {"at::ceil_div", lib::Formula{lib::Formula::Kind::CeilDiv}},
      {"c10::{Half,BFloat16,Float8_*,complex}::* c10::operator* at::numeric_limits::*",
       lib::Pure{}},
      {"gpuAtomicAdd gpuAtomicAddNoReturn", lib::Atomic{AtomicOp::Add}},
      {"gpuAtomicMin", lib::Atomic{AtomicOp::Min}},
      {"gpuAtomicMax", lib::Atomic{AtomicOp::Max}},
      {"at::{empty,zeros,ones,full,rand,randn}{,_like} at::Tensor::{contiguous,clone,to,cuda}",
       lib::TensorFactory{}},
      {"at::Tensor::{size,numel}", lib::TensorSize{}},
      {"at::Tensor::scalar_type", lib::TensorType{}},
      {"{at,c10}::cuda::get{Current,}DeviceProperties", lib::DeviceQuery{}},
      {"c10::cuda::CUDAGuard::* c10::cuda::set_device c10::cuda::{Maybe,}SetDevice",
       lib::HostCall{HostEvent::Kind::SetDevice}},
      {"at::* c10::* torch::*", lib::HostCall{HostEvent::Kind::MayWait}},
  });
  return kModels;
}

} // namespace cudalaunch
