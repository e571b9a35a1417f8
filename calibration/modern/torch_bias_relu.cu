// Bias and ReLU through accessors, with the lanes along a row.
#include <torch/types.h>

template <int Dimensions>
using Floats = torch::PackedTensorAccessor32<float, Dimensions, torch::RestrictPtrTraits>;

__global__ void torch_bias_relu(Floats<2> out, const Floats<2> x, const Floats<1> bias) {
  const int row = blockIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < x.size(1))
    out[row][column] = fmaxf(x[row][column] + bias[column], 0.0f);
}

void run(void *, void *, void *) {
  const auto options = torch::dtype(torch::kFloat32).device(torch::kCUDA);
  const auto x = torch::zeros({2048, 768}, options), bias = torch::zeros({768}, options);
  const auto out = torch::empty({2048, 768}, options);
  torch_bias_relu<<<dim3(3, 2048), 256>>>(
      out.packed_accessor32<float, 2, torch::RestrictPtrTraits>(),
      x.packed_accessor32<float, 2, torch::RestrictPtrTraits>(),
      bias.packed_accessor32<float, 1, torch::RestrictPtrTraits>());
}
