// All memory that a launch might touch, and what a replay can do about each part of it.
#pragma once

#include "runtime_check/core/AddressSpace.h"
#include "runtime_check/core/Element.h"
#include "runtime_check/gpu/Driver.h"
#include "runtime_check/replay/Inventory.h"

namespace cudalaunch::check {

struct Buffer {
  CUdeviceptr address = 0;
  size_t bytes = 0;
  /// For messages, as in "'out'".
  std::string name = "device memory";
  Element element = Element::Unknown;
  /// Managed or host memory, to which a host thread can write with no call to the driver.
  bool hostVisible = false;
};

struct Region {
  Buffer buffer;
  /// What it is, if it cannot be saved; null if it can.
  const char *obstacle = nullptr;
  bool readable = true, writable = true, managed = false;
  /// Equal, and not zero, for the pieces that an index can run through: the mappings of one
  /// reservation of addresses, and those or registered ranges that touch.
  CUdeviceptr group = 0;
  bool reached = false;

  CUdeviceptr end() const { return buffer.address + buffer.bytes; }
  bool isSaved() const { return !obstacle && writable && (reached || !buffer.hostVisible); }
};

class Regions {
public:
  /// `roots` are reached without a pointer.
  Regions(const Inventory &inventory, const std::vector<Buffer> &roots);

  const std::map<CUdeviceptr, Region> &all() const { return regions_; }
  const AddressSpace &addressSpace() const { return space_; }

  /// Marks the region that `word` points into or just past, and returns it. Memory that only the
  /// driver knows becomes a region first. Null if there is none.
  const Region *reach(CUdeviceptr word);
  /// What a word with no region may point to that a kernel can write to; null if nothing.
  const char *obstacleAt(CUdeviceptr word) const;

private:
  Region *at(CUdeviceptr address);
  Region *discover(CUdeviceptr address);
  /// Empty for an address with nothing behind it now, such as a graph's allocation.
  std::optional<Region> regionOf(CUdeviceptr address, const Allocation &allocation) const;

  const Inventory &inventory_;
  const AddressSpace space_;
  CUdevice device_ = 0;
  CUcontext context_ = nullptr;
  /// With HMM or ATS, a kernel can follow any pointer of the host's.
  bool seesPageable_ = false;
  std::map<CUdeviceptr, Region> regions_;
};

} // namespace cudalaunch::check
