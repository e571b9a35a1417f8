// Host code that computes with tensors does not hide the launches beside it.
// RUN: %expect --no-errors --select=small-block %s
// RUN: %lint --format=json %s | FileCheck %s
// CHECK: "gaps": []
#include <ATen/cuda/detail/IndexUtils.cuh>
#include <torch/extension.h>

using namespace torch::indexing;
using Info = at::cuda::detail::TensorInfo<int64_t, int>;

__global__ void gather(int64_t *out, Info info, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = info.data[at::cuda::detail::IndexToOffset<int64_t, int, -1>::get(i, info)];
}

torch::Tensor run(torch::Tensor x, int n) {
  c10::cuda::MaybeSetDevice(x.get_device());
  torch::Tensor out = torch::cat({torch::arange(n, x.options()), 2 * x + x}).index({Slice(1, None)});
  out.masked_fill_(out < 0, 0).div_(2);
  torch::mm_out(out, x, x);
  gather<<<(n + 7) / 8, 8>>>(out.data_ptr<int64_t>(), at::cuda::detail::getTensorInfo<int64_t, int>(x), n); // expect: small-block
  return -out.sum({0, 1});
}
