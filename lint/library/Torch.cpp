// PyTorch. What needs a body, such as a tensor accessor, is in include/torch.
#include "lint/library/Library.h"

namespace cudalaunch {

std::span<const Model> torchModels() {
  static const auto kModels = std::to_array<Model>({
      {"at::ceil_div", lib::Formula{lib::Formula::Kind::CeilDiv}},
      {"c10::{Half,BFloat16,complex}::* c10::operator*", lib::Pure{}},
      {"{at,c10}::cuda::get{Current,}DeviceProperties", lib::DeviceQuery{}},
      {"at::* c10::* torch::*", lib::HostCall{HostEvent::Kind::MayWait}},
  });
  return kModels;
}

} // namespace cudalaunch
