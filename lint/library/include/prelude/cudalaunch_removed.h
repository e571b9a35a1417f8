// API that CUDA 12 or 13 removed and that older programs still call.
#pragma once

#if CUDART_VERSION >= 13000
cudaError_t cudaThreadSynchronize();
cudaError_t cudaThreadExit();
cudaError_t cudaThreadSetLimit(cudaLimit, size_t);
cudaError_t cudaThreadGetLimit(size_t *, cudaLimit);
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache);
#endif

#if CUDART_VERSION >= 12000
struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
};
template <class T, int Kind = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct texture : textureReference {};
template <class T, int Kind = 1> struct surface {};

template <class T, cudaTextureReadMode> struct __texel { typedef T type; };
template <class T> struct __texel<T, cudaReadModeNormalizedFloat> { typedef float type; };
template <> struct __texel<uchar4, cudaReadModeNormalizedFloat> { typedef float4 type; };

#define __FETCH(name)                                                                              \
  template <class T, int Kind, cudaTextureReadMode Mode, class... A>                               \
  typename __texel<T, Mode>::type name(texture<T, Kind, Mode>, A...);
__FETCH(tex1Dfetch) __FETCH(tex1D) __FETCH(tex2D) __FETCH(tex3D)
__FETCH(tex1DLayered) __FETCH(tex2DLayered) __FETCH(texCubemap)
#undef __FETCH

template <class T, int Kind, class... A> void surf2Dwrite(T, surface<void, Kind>, A...);
template <class T, int Kind, class... A> void surf2Dread(T *, surface<void, Kind>, A...);
template <class... A> cudaError_t cudaBindTexture(A...);
template <class... A> cudaError_t cudaBindTexture2D(A...);
template <class... A> cudaError_t cudaBindTextureToArray(A...);
template <class... A> cudaError_t cudaBindSurfaceToArray(A...);
template <class... A> cudaError_t cudaUnbindTexture(A...);
#endif

// Templates, so that a toolkit which still declares them wins.
template <class T> T __shfl(T, int, int = 32);
template <class T> T __shfl_up(T, unsigned, int = 32);
template <class T> T __shfl_down(T, unsigned, int = 32);
template <class T> T __shfl_xor(T, int, int = 32);
template <class T> unsigned __ballot(T);
template <class T> int __any(T);
template <class T> int __all(T);
