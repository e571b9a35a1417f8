// A 4x64 block puts 8 rows into each warp, and half of every sector goes unused.
#include "copy.cuh"

int main() {
  const int width = 8192, height = 8192;
  const std::vector<float> image = pattern(width * height);
  float *in = upload(image), *out = output(image.size());

  const dim3 block(4, 64);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  timeLaunch([&] { copyImage<<<grid, block>>>(out, in, width, height); });
  return check(out, image.size(), [&](size_t i) { return image[i]; });
}
