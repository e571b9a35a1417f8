// RUN: %expect --no-errors --select=default-stream-launch %s

__global__ void work(float *a) { a[threadIdx.x] = 1; }
#define WORK work<<<1, 32>>>(a)
#define UPLOAD cudaMemcpyAsync(a, host, 4, cudaMemcpyHostToDevice, stream)
cudaStream_t currentStream();

void afterCopy(float *a, float *host, cudaStream_t stream) { UPLOAD; WORK; } // expect: default-stream-launch
template <class T> void beforeOther(T *a, cudaStream_t stream) {
  work<<<1, 32>>>(a); // expect: default-stream-launch
  work<<<1, 32, 0, stream>>>(a); // silent
}
template void beforeOther(float *, cudaStream_t);
void ignored(float *a, cudaStream_t stream) { WORK; } // expect: default-stream-launch
void fetched(float *a) { cudaStream_t stream = currentStream(); WORK; } // expect: default-stream-launch

void noStream(float *a) { WORK; } // silent
void onPurpose(float *a, float *host, cudaStream_t stream) { UPLOAD; work<<<1, 32, 0, 0>>>(a); } // silent
void settled(float *a, float *host, cudaStream_t stream) { WORK; cudaDeviceSynchronize(); UPLOAD; } // silent
void either(float *a, cudaStream_t stream) { if (stream) work<<<1, 32, 0, stream>>>(a); else WORK; } // silent

__global__ void touch(float *a) { a[threadIdx.x] = 1; }
void waitsElsewhere(float *a, cudaStream_t stream) {
  touch<<<1, 32>>>(a); // expect: default-stream-launch
  cudaStreamSynchronize(stream);
}
void waitsFirst(float *a, cudaStream_t stream) {
  cudaStreamSynchronize(stream);
  touch<<<1, 32>>>(a); // silent
  cudaStreamSynchronize(0);
}

void prepare(float *a) { touch<<<1, 32>>>(a); } // silent
void withoutSideStream(float *a, bool wanted, cudaStream_t side) {
  if (wanted && !side) prepare(a);
  touch<<<1, 32, 0, side>>>(a);
}
