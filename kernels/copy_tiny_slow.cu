// A 2x6 block fills 12 lanes of a warp, and the GPU has 5.6 million blocks to start.
#include "copy.cuh"

int main() {
  const int width = 8192, height = 8192;
  const std::vector<float> image = pattern(width * height);
  float *in = upload(image), *out = output(image.size());

  const dim3 block(2, 6);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  timeLaunch([&] { copyImage<<<grid, block>>>(out, in, width, height); });
  return check(out, image.size(), [&](size_t i) { return image[i]; });
}
