// Kernels for which the tests write rewrites. Each situation holds its result against the host's.
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

template <class T> __global__ void rowSum(T *out, const T *in, int rows, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  T sum = 0;
  for (int k = 0; k < columns; ++k)
    sum += in[row * columns + k];
  out[row] = sum;
}

__global__ void damp(float *out, const float *in) { out[threadIdx.x] = in[threadIdx.x] * 0.1; }

template <class T> T *upload(const std::vector<T> &values) {
  T *data = nullptr;
  cudaMalloc(&data, values.size() * sizeof(T));
  cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return data;
}

template <class T> bool holds(const T *data, const std::vector<T> &wanted) {
  std::vector<T> got(wanted.size());
  bool right = !cudaMemcpy(got.data(), data, got.size() * sizeof(T), cudaMemcpyDeviceToHost);
  for (size_t i = 0; i < got.size(); ++i) {
    const double a = got[i], b = wanted[i];
    right &= a == b || (std::isnan(a) && std::isnan(b)) || std::fabs(a - b) < 1e-5 * b;
  }
  return right;
}

// From `least` to twice that. Two smaller integers could pass for a pointer.
template <class T> std::vector<T> varied(int count, double least) {
  std::vector<T> values(count);
  unsigned seed = 1;
  for (T &value : values)
    value = T((1 + ((seed = seed * 1664525u + 1013904223u) >> 8) * 0x1p-24) * least);
  return values;
}

template <class T> bool sumRows(const std::vector<T> &values, int rows, bool isDone = false) {
  const int columns = values.size() / rows, blocks = (rows + 255) / 256;
  std::vector<T> sums(rows);
  for (size_t i = 0; i < values.size(); ++i)
    sums[i / columns] += values[i];
  T *in = upload(values), *out = upload(isDone ? sums : std::vector<T>(rows));
  rowSum<<<blocks, 256>>>(out, in, rows, columns); // site: rows
  return holds(out, sums);
}

bool dampAll() {
  std::vector<float> values = varied<float>(1024, 1);
  float *in = upload(values), *out = upload(std::vector<float>(1024));
  damp<<<1, 1024>>>(out, in); // site: damp
  for (float &value : values)
    value *= 0.1;
  return holds(out, values);
}

extern "C" int play(const char *name) {
  const int rows = 4099, columns = 2051;
  const std::string situation = name;
  std::vector<float> floats = varied<float>(rows * columns, 1);
  if (situation == "special")
    floats[7] = NAN, floats[columns + 7] = INFINITY;
  bool right = situation == "damp"   ? dampAll()
               : situation == "long" ? sumRows(std::vector<float>(1 << 19, 0.1f), 1)
                                     : sumRows(floats, rows, situation == "done");
  if (situation == "both")
    right &= sumRows(varied<int>(rows * columns, 1e5), rows);
  puts(right ? "result: right" : "result: wrong");
  fflush(stdout);
  return !right;
}

int main(int, char **argv) { return play(argv[1]); }
