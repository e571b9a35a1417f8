from torch.utils import cpp_extension

WIDTH = 256
source = f"""
__global__ void shift(float *out, const float *in) {{
  extern __shared__ float row[];
  size_t at = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  row[threadIdx.x] = in[at];
  __syncthreads();
  out[at] = row[(threadIdx.x + STEP) % blockDim.x];
}}

void run(torch::Tensor y, torch::Tensor x) {{
  shift<<<x.size(0), {WIDTH}, {WIDTH}>>>(y.data_ptr<float>(), x.data_ptr<float>()); // expect: shared-memory-overrun, default-stream-launch
}}
"""
flags = ["-O3"]
flags.append("-DSTEP=1")
cpp_extension.load_inline("shift", "", source, extra_cuda_cflags=flags)
