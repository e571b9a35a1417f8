// The CUDA arrays that a kernel can write to through surfaces. An array has no address, so each has
// a copy in plain memory that is saved and compared in its place. A surface's handle is a small
// number that cannot be told from data, so all of the context's surfaces count as reached.
#pragma once

#include "runtime_check/replay/Regions.h"

namespace cudalaunch::check {

class Surfaces {
public:
  /// Fills the copies. Throws if an array is not the program's alone, or cannot be copied.
  Surfaces(const Queue &queue, const Inventory &inventory);

  std::vector<Buffer> buffers() const;
  /// Both only queue the work.
  void copyToArrays() const;
  void copyFromArrays() const;

private:
  struct Array {
    CUarray handle;
    size_t rowBytes, height, depth;
    size_t offset = 0;

    size_t bytes() const { return rowBytes * height * depth; }
  };

  static Array shapeOf(CUarray array);
  void copy(const Array &array, bool toArray) const;

  const Queue &queue_;
  std::vector<Array> arrays_;
  DeviceMemory copies_;
};

} // namespace cudalaunch::check
