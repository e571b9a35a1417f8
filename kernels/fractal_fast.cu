// Thirty-two warps an SM keep every scheduler busy.
#include "fractal.cuh"

int main() {
  float *hits = upload(std::vector<float>(kSide * kSide));
  const auto play = [&] { chaosGame<<<528, 256>>>(hits); };
  timeLaunch(play);
  return checkFractal(hits, play);
}
