// probe LIBRARY | calibrate | launch SITE-FILE IMAGE...
// Prints the result, or why there is none.
#include "runtime_check/core/Serialize.h"
#include "runtime_check/helper/Tasks.h"

#include <dlfcn.h>

namespace cudalaunch::check {
namespace {

Card describeCard(CUdevice device) {
  const auto attribute = [&](CUdevice_attribute which) { return attributeOf(device, which); };
  // Memory moves data on both edges of its clock, which is given in kHz.
  const double bitsPerSecond = 2e3 * attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                               attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH);
  return {.name = nameOf(device),
          .major = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
          .minor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
          .sms = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
          .clockMhz = attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000,
          .l2Kib = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE) / 1024,
          .bandwidthGbs = bitsPerSecond / 8e9};
}

void perform(const std::vector<std::string> &arguments) {
  driverVersion();
  CUdevice device = 0;
  require(cuInit(0), "no usable GPU");
  require(cuDeviceGet(&device, 0), "no usable GPU");
  Card card = describeCard(device);

  const std::string &task = arguments.at(0);
  if (task == "probe") {
    // The driver would pass over a library that does not load, without a word.
    if (!dlopen(arguments.at(1).c_str(), RTLD_NOW))
      throw Error(format("the replay library does not load: %s", dlerror()));
  } else {
    CUcontext context = nullptr;
    require(cuDevicePrimaryCtxRetain(&context, device), "no usable GPU");
    require(cuCtxSetCurrent(context), "no usable GPU");
    const Queue queue;
    if (task == "launch")
      return launchAlone(queue, deserialize<Site>(readFile(arguments.at(1))),
                         {arguments.begin() + 2, arguments.end()});
    calibrate(queue, card);
  }
  puts(serialize(card).c_str());
}

} // namespace
} // namespace cudalaunch::check

int main(int argc, char **argv) {
  try {
    cudalaunch::check::perform({argv + 1, argv + argc});
    return EXIT_SUCCESS;
  } catch (const std::exception &error) {
    puts(error.what());
    return EXIT_FAILURE;
  }
}
