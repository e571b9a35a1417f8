// A PyTorch extension, on a machine without PyTorch's headers.
// RUN: %expect %ignore-hazards --ignore=missing-bounds-check --no-errors %s
#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

template <typename scalar_t>
__global__ void gate(torch::PackedTensorAccessor32<scalar_t, 2, torch::RestrictPtrTraits> cells, scalar_t *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = cells[blockIdx.y][i]; // silent
  for (int k = 0; k < cells.size(1); ++k)
    cells[i][k] = 0; // expect: column-major-access
}

torch::Tensor forward(torch::Tensor input) {
  TORCH_CHECK(input.sizes() == input.strides(), "not contiguous");
  auto out = torch::zeros_like(input);
  const int threads = 100;
  const dim3 blocks((input.size(1) + threads - 1) / threads, input.size(0));
  AT_DISPATCH_FLOATING_TYPES(input.type(), "gate", ([&] {
    gate<scalar_t><<<blocks, threads, 0, at::cuda::getCurrentCUDAStream()>>>( // expect: partial-warp, missing-device-guard
        input.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(), out.data_ptr<scalar_t>());
  }));
  return out;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("forward", &forward); }
