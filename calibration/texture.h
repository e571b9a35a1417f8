// The floats at `texels` as a CUDA array, read through a texture without filtering.
#pragma once

inline cudaTextureObject_t textureOf(const void *texels, int width, int height) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  cudaMallocArray(&resource.res.array.array, &format, width, height);
  const size_t pitch = width * sizeof(float);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, pitch, pitch, height,
                      cudaMemcpyDeviceToDevice);
  const cudaTextureDesc reading = {};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
  return texture;
}
