// A block of 100 threads occupies four warps, and 28 of their lanes do nothing.
#include "orbit.cuh"

int main() {
  const int n = 1 << 22;
  const std::vector<float> starts = pattern(n);
  float *in = upload(starts), *out = output(n);

  const int threads = 100;
  timeLaunch([&] { orbit<<<(n + threads - 1) / threads, threads>>>(out, in, n); });
  return check(out, n, [&](size_t i) { return starts[i] + settle(starts[i]); }, 997);
}
