// Small blocks fit more warps into the same registers, and finish at different times.
#include "fluid.cuh"

int main() {
  const std::vector<float> before = pattern(size_t{kColumns} * kLayers);
  float *in = upload(before), *out = output(before.size());

  const int threads = 128;
  timeLaunch([&] { fluidStep<<<(kColumns + threads - 1) / threads, threads>>>(out, in); });
  return checkFluid(out, before);
}
