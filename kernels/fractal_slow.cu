// One warp an SM leaves three of its four schedulers idle, and nothing hides the latency.
#include "fractal.cuh"

int main() {
  float *hits = upload(std::vector<float>(kSide * kSide));
  const auto play = [&] { chaosGame<<<132, 32>>>(hits); };
  timeLaunch(play);
  return checkFractal(hits, play);
}
