// From (batch, pixel, channel) to (batch, channel, pixel). The loads of a warp are three floats
// apart, which only the tensor's sizes show.
#include <torch/types.h>

__global__ void torch_channels_first(torch::PackedTensorAccessor32<float, 3> out,
                                     const torch::PackedTensorAccessor32<float, 3> in) {
  const int image = blockIdx.y, pixel = blockIdx.x * blockDim.x + threadIdx.x;
  if (pixel >= in.size(1))
    return;
  for (int channel = 0; channel < in.size(2); ++channel)
    out[image][channel][pixel] = in[image][pixel][channel] / 255.0f;
}

void run(void *, void *, void *) {
  constexpr int batch = 32, pixels = 224 * 224, channels = 3;
  const auto options = torch::TensorOptions().dtype(torch::kFloat32).device(torch::kCUDA);
  const torch::Tensor in = torch::zeros({batch, pixels, channels}, options);
  const torch::Tensor out = torch::empty({batch, channels, pixels}, options);
  torch_channels_first<<<dim3((pixels + 255) / 256, batch), 256>>>(
      out.packed_accessor32<float, 3>(), in.packed_accessor32<float, 3>());
}
