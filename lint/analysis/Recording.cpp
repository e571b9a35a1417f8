#include "lint/analysis/Recording.h"

#include "lint/gpu/Architecture.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/MemoryBuffer.h>
#include <nlohmann/json.hpp>

namespace cudalaunch {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;

Shape shapeIn(const Json &extents, const std::array<int64_t, 3> &limits) {
  const Shape shape{extents.at(0), extents.at(1), extents.at(2)};
  for (int axis = 0; axis < 3; ++axis)
    if (shape[axis] < 1 || shape[axis] > limits[axis])
      throw std::out_of_range("no launch has the extents " + extents.dump());
  return shape;
}

double timeIn(const Json &value) { return std::max(value.get<double>(), 0.0); }

std::optional<int> registersIn(const Json &entry, const char *key) {
  constexpr int kMost = 255;
  const int registers = entry.value(key, 0);
  return registers > 0 && registers <= kMost ? std::optional(registers) : std::nullopt;
}

Recording fromChecker(const Json &json) {
  Recording recording{json.at("gpu"), {}};
  for (const Json &entry : json.at("kernels")) {
    RecordedKernel &kernel = recording.kernels.emplace_back(
        llvm::demangle(entry.at("symbol").get<std::string>()), registersIn(entry, "registers"),
        entry.at("definitions"), timeIn(entry.at("microseconds")));
    for (const Json &launch : entry.at("launches")) {
      std::vector<std::string> arguments;
      for (const Json &argument : launch.at("arguments"))
        arguments.push_back(argument.is_null() ? "" : argument);
      kernel.launches.push_back({shapeIn(launch.at("grid"), kMaxGridExtents),
                                 shapeIn(launch.at("block"), kMaxBlockExtents),
                                 launch.at("dynamic_shared_bytes"), std::move(arguments),
                                 timeIn(launch.at("microseconds")), launch.value("count", 1.0)});
    }
  }
  return recording;
}

/// Nearly all of a trace is about the host, and is dropped as it is read.
bool keepsEvent(int depth, Json::parse_event_t event, const Json &parsed) {
  return depth != 2 || event != Json::parse_event_t::object_end || !parsed.contains("ph") ||
         llvm::StringRef(parsed.value("cat", "")).equals_insensitive("kernel");
}

Recording fromTrace(const Json &json) {
  Recording recording{
      json.value("/deviceProperties/0/name"_json_pointer, "an unnamed GPU"), {}, true};
  std::map<std::string, size_t> kernels;
  std::map<std::tuple<size_t, Shape, Shape, int64_t>, size_t> launches;
  for (const Json &event : json.at("traceEvents")) {
    const Json &arguments = event.at("args");
    const size_t index = kernels.try_emplace(event.at("name"), kernels.size()).first->second;
    if (index == recording.kernels.size())
      recording.kernels.push_back(
          {event.at("name"), registersIn(arguments, "registers per thread")});
    RecordedKernel &kernel = recording.kernels[index];
    const RecordedLaunch launch{shapeIn(arguments.at("grid"), kMaxGridExtents),
                                shapeIn(arguments.at("block"), kMaxBlockExtents),
                                arguments.value("shared memory", 0)};
    const auto [entry, added] = launches.try_emplace(
        {index, launch.grid, launch.block, launch.sharedBytes}, kernel.launches.size());
    if (added)
      kernel.launches.push_back(launch);
    kernel.launches[entry->second].microseconds += timeIn(event.at("dur"));
    ++kernel.launches[entry->second].count;
    kernel.microseconds += timeIn(event.at("dur"));
  }
  return recording;
}

} // namespace

llvm::Expected<Recording> readRecording(const std::string &path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::errorCodeToError(buffer.getError());
  if ((*buffer)->getBuffer().starts_with("\x1f\x8b"))
    return llvm::createStringError("the recording is compressed; unpack it with gunzip");
  try {
    const Json json = Json::parse((*buffer)->getBuffer(), keepsEvent);
    if (json.contains("traceEvents"))
      return fromTrace(json);
    if (json.at("version") != kVersion)
      return llvm::createStringError("its version is not one that this release reads");
    return fromChecker(json);
  } catch (const std::exception &problem) {
    return llvm::createStringError(
        std::string(
            "this is neither a recording of cudalaunch-check nor a trace of PyTorch's profiler: ") +
        problem.what());
  }
}

std::optional<Gpu> gpuOf(const Recording &recording) {
  // The profile's name is a run of the words in "NVIDIA GeForce GTX 1080 Ti" or "Tesla V100-SXM2".
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(recording.gpu, words, " -.");
  for (size_t first = 0; first < words.size(); ++first)
    for (size_t count = words.size() - first; count > 0; --count)
      if (std::optional<Gpu> gpu = llvm::expectedToOptional(
              findGpu(llvm::join(llvm::ArrayRef(words).slice(first, count), ""))))
        return gpu;
  return std::nullopt;
}

} // namespace cudalaunch
