__device__ int launches;
__constant__ float weight = 3;

__device__ float weigh(float value) { return weight * value; }
