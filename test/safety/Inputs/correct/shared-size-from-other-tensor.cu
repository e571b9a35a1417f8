// The size follows one tensor's type and the dispatch another's, which callers keep in step.
#include <torch/extension.h>

template <class T> __global__ void stage(T *values) {
  extern __shared__ char bytes[];
  reinterpret_cast<T *>(bytes)[threadIdx.x] = values[threadIdx.x];
}

void run(at::Tensor weights, at::Tensor gradients) {
  const int bytes = 256 * (weights.type().scalarType() == at::kDouble ? 8 : 4);
  const cudaStream_t stream = at::cuda::getCurrentCUDAStream();
  AT_DISPATCH_FLOATING_TYPES(gradients.scalar_type(), "stage",
                             [&] { stage<<<64, 256, bytes, stream>>>(gradients.data_ptr<scalar_t>()); });
}
