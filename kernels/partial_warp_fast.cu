// A block of 128 threads fills its four warps.
#include "orbit.cuh"

int main() {
  const int n = 1 << 22;
  const std::vector<float> starts = pattern(n);
  float *in = upload(starts), *out = output(n);

  const int threads = 128;
  timeLaunch([&] { orbit<<<(n + threads - 1) / threads, threads>>>(out, in, n); });
  return check(out, n, [&](size_t i) { return starts[i] + settle(starts[i]); }, 997);
}
