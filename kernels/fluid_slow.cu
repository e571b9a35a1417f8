// The registers of 256 threads leave no room for a second block on the SM.
// Lint it with --ptxas --gpu=h100.
#include "fluid.cuh"

int main() {
  const std::vector<float> before = pattern(size_t{kColumns} * kLayers);
  float *in = upload(before), *out = output(before.size());

  const int threads = 256;
  timeLaunch([&] { fluidStep<<<(kColumns + threads - 1) / threads, threads>>>(out, in); });
  return checkFluid(out, before);
}
