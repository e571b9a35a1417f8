// What is slow only for sizes or types that a program seldom has is a note.
// RUN: %expect %ignore-hazards --ignore=missing-device-guard,default-stream-launch --no-errors %s
#include <torch/extension.h>

#define I int(blockIdx.x * blockDim.x + threadIdx.x)

__global__ void clearPixels(float *image, int channels) {
  for (int c = 0; c < channels; ++c)
    image[I * channels + c] = 0; // expect: column-major-access note
}

__global__ void clearRows(float *matrix, int columns) {
  for (int c = 0; c < columns; ++c)
    matrix[I * columns + c] = 0; // expect: column-major-access
}

__global__ void clearPlanes(float *planes, int channels, int width) {
  for (int c = 0; c < channels * width; ++c)
    planes[I * channels * width + c] = 0; // expect: column-major-access
}

__global__ void clearFeatures(float *features, int channels) {
  features[I * channels + blockIdx.y] = 0; // expect: strided-access
}

void clear(float *data, int channels, int columns) {
  clearPixels<<<4096, 256>>>(data, channels);
  clearFeatures<<<dim3(4096, channels), 256>>>(data, channels);
  clearRows<<<4096, 256>>>(data, columns);
  clearPlanes<<<4096, 256>>>(data, channels, columns);
}

template <class T> constexpr int kStepOfDoubles = sizeof(T) == 8 ? 16 : 1;

template <class T> __global__ void amongOthers(T *a) {
  a[I * kStepOfDoubles<T>] = 0; // expect: strided-access note
}

template <class T> __global__ void inEveryType(T *a) {
  a[I * 16] = 0; // expect: strided-access
}

template <class T> __global__ void alone(T *a) {
  a[I * kStepOfDoubles<T>] = 0; // expect: strided-access
}

template <class T> __global__ void withoutTensors(T *a) {
  a[I * kStepOfDoubles<T>] = 0; // expect: strided-access
}

template <class T> void launch(T *a) { withoutTensors<<<4096, 256>>>(a); }

void run(torch::Tensor a, float *floats, double *doubles) {
  AT_DISPATCH_FLOATING_TYPES(a.scalar_type(), "run", [&] {
    amongOthers<<<4096, 256>>>(a.data_ptr<scalar_t>());
    inEveryType<<<4096, 256>>>(a.data_ptr<scalar_t>());
  });
  if (a.scalar_type() == at::kDouble)
    alone<<<4096, 256>>>(a.data_ptr<double>());
  launch(floats);
  launch(doubles);
}
