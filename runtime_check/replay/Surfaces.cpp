#include "runtime_check/replay/Surfaces.h"

#include <algorithm>

namespace cudalaunch::check {
namespace {

constexpr size_t kAlignment = 512;

size_t channelBytes(CUarray_format kind) {
  switch (kind) {
  case CU_AD_FORMAT_UNSIGNED_INT8:
  case CU_AD_FORMAT_SIGNED_INT8:
    return 1;
  case CU_AD_FORMAT_UNSIGNED_INT16:
  case CU_AD_FORMAT_SIGNED_INT16:
  case CU_AD_FORMAT_HALF:
    return 2;
  case CU_AD_FORMAT_UNSIGNED_INT32:
  case CU_AD_FORMAT_SIGNED_INT32:
  case CU_AD_FORMAT_FLOAT:
    return 4;
  default:
    throw Error(format("the array of a surface has a format (%#x) that cannot be saved", kind));
  }
}

CUdevice deviceOf(CUcontext context) {
  CUdevice device = 0;
  require(cuCtxPushCurrent(context), "finding the GPU of a surface");
  const CUresult result = cuCtxGetDevice(&device);
  cuCtxPopCurrent(&context);
  require(result, "finding the GPU of a surface");
  return device;
}

} // namespace

Surfaces::Surfaces(const Queue &queue, const Inventory &inventory) : queue_(queue) {
  size_t bytes = 0;
  for (const auto &[surface, array] : inventory.surfaces) {
    if (deviceOf(surface.first) != queue.device() ||
        std::ranges::count(arrays_, array, &Array::handle) > 0)
      continue;
    if (!inventory.ownArrays.contains(array))
      throw Error("the kernel may write to a surface whose array belongs to a graphics API or "
                  "another process");
    arrays_.push_back(shapeOf(array));
    arrays_.back().offset = bytes;
    bytes += (arrays_.back().bytes() / kAlignment + 1) * kAlignment;
  }
  if (bytes > 0)
    copies_ = DeviceMemory(bytes);
  copyFromArrays();
}

Surfaces::Array Surfaces::shapeOf(CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR shape;
  require(cuArray3DGetDescriptor(&shape, array), "asking about the array of a surface");
  if (shape.Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING))
    throw Error("the array of a surface is sparse or mapped by the program, and cannot be saved");
  return {array, shape.Width * shape.NumChannels * channelBytes(shape.Format),
          std::max<size_t>(shape.Height, 1), std::max<size_t>(shape.Depth, 1)};
}

std::vector<Buffer> Surfaces::buffers() const {
  std::vector<Buffer> buffers(arrays_.size());
  std::ranges::transform(arrays_, buffers.begin(), [&](const Array &array) {
    return Buffer{copies_.address() + array.offset, array.bytes(), "the array of a surface"};
  });
  return buffers;
}

void Surfaces::copyToArrays() const {
  for (const Array &array : arrays_)
    copy(array, true);
}

void Surfaces::copyFromArrays() const {
  for (const Array &array : arrays_)
    copy(array, false);
}

void Surfaces::copy(const Array &array, bool toArray) const {
  // The driver reads only the fields that belong to each side's type.
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): both types are set next.
  CUDA_MEMCPY3D copy{};
  copy.srcMemoryType = toArray ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_ARRAY;
  copy.dstMemoryType = toArray ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE;
  copy.srcArray = copy.dstArray = array.handle;
  copy.srcDevice = copy.dstDevice = copies_.address() + array.offset;
  copy.WidthInBytes = copy.srcPitch = copy.dstPitch = array.rowBytes;
  copy.Height = copy.srcHeight = copy.dstHeight = array.height;
  copy.Depth = array.depth;
  require(cuMemcpy3DAsync(&copy, queue_.stream()), "copying the array of a surface");
}

} // namespace cudalaunch::check
