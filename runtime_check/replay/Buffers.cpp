#include "runtime_check/replay/Buffers.h"

#include "runtime_check/core/Names.h"

#include <algorithm>

namespace cudalaunch::check {
namespace {

void requireRoom(const Regions &regions) {
  size_t needed = 0, free = 0, total = 0;
  // Copying managed memory also brings it to the GPU.
  for (const auto &[address, region] : regions.all())
    if (region.isSaved())
      needed += region.buffer.bytes * (region.managed ? 2 : 1);
  require(cuMemGetInfo(&free, &total), "asking for free memory");
  if (needed > free)
    throw Error(format("too little memory for the copy: it takes %zu MiB, and %zu MiB are free",
                       needed >> 20, free >> 20));
}

} // namespace

std::vector<Buffer> variablesOf(CUfunction function, const ModuleSymbols &symbols) {
  CUmodule module = nullptr;
  require(cuFuncGetModule(&module, function), "finding the kernel's module");
  std::vector<Buffer> variables;
  for (const std::string &symbol : symbols.variables) {
    Buffer &variable = variables.emplace_back(Buffer{.name = "'" + plainName(symbol) + "'"});
    require(cuModuleGetGlobal(&variable.address, &variable.bytes, module, symbol.c_str()),
            ("finding the variable " + variable.name).c_str());
  }
  return variables;
}

std::vector<Buffer> buffersToSave(const Queue &queue, const Inventory &inventory, const Site &site,
                                  const Call &call, const std::vector<Buffer> &roots) {
  Regions regions(inventory, roots);
  const std::vector<Buffer> pointers = followArguments(regions, site, call);
  requireRoom(regions);
  followMemory(queue, regions, pointers);
  requireRoom(regions);

  std::vector<Buffer> buffers;
  for (const auto &[address, region] : regions.all())
    if (region.isSaved())
      std::ranges::copy(cutAt(pointers, region), std::back_inserter(buffers));
  return buffers;
}

} // namespace cudalaunch::check
