// A 32x8 block is eight full warps.
#include "copy.cuh"

int main() {
  const int width = 8192, height = 8192;
  const std::vector<float> image = pattern(width * height);
  float *in = upload(image), *out = output(image.size());

  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  timeLaunch([&] { copyImage<<<grid, block>>>(out, in, width, height); });
  return check(out, image.size(), [&](size_t i) { return image[i]; });
}
