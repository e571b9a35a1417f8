#include "runtime_check/cli/Record.h"

#include "runtime_check/cli/Installation.h"
#include "runtime_check/cli/Scratch.h"
#include "runtime_check/cli/Sources.h"
#include "runtime_check/core/DriverVersion.h"
#include "runtime_check/core/Recording.h"
#include "runtime_check/core/Serialize.h"
#include "runtime_check/report/Formats.h"

#include <algorithm>
#include <csignal>
#include <dlfcn.h>
#include <future>

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;

constexpr int kStatusOfSignal = 128;

volatile std::sig_atomic_t child = 0;

/// The checker outlives the program, to write the recording. A terminal signals both of them.
void passSignalsTo(int process) {
  child = process;
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, [](int number) { kill(child, number); });
}

std::vector<Part> partsIn(const fs::path &folder) {
  std::vector<fs::path> files(fs::directory_iterator{folder}, {});
  std::ranges::sort(files);
  std::vector<Part> parts;
  for (const fs::path &file : files)
    if (file.extension() == ".part")
      parts.push_back(deserialize<Part>(readFile(file)));
  return parts;
}

Recording merged(const std::vector<Part> &parts) {
  Tally tally;
  std::string gpu;
  for (const Part &part : parts) {
    if (!part.failure.empty())
      throw Error(part.failure);
    if (part.dropped > 0)
      tell(format("warning: CUPTI lost %zu launches, which are not counted", part.dropped));
    if (gpu.empty())
      gpu = part.recording.gpu;
    else if (!part.recording.gpu.empty() && part.recording.gpu != gpu)
      tell("warning: the times include those on " + part.recording.gpu);
    for (const RecordedKernel &kernel : part.recording.kernels)
      tally.add(kernel);
  }
  if (const auto cut = std::ranges::count(parts, false, &Part::complete))
    tell(format("warning: %td of %zu processes did not end through exit(), so their last launches "
                "may be missing",
                cut, parts.size()));
  return {gpu, tally.kernels()};
}

} // namespace

int recordProgram(const Options &options) {
  for (const std::string &path : options.sources)
    if (std::error_code error; !fs::exists(fs::status(path, error)))
      throw Error("cannot read '" + path + "': " + error.message());
  // The helper starts CUDA, which takes long, so it is only asked to explain a failure.
  if (!dlopen(kDriverLibrary, RTLD_LAZY) || !dlopen(library().c_str(), RTLD_NOW))
    askHelper("probe");

  // The sources are read as the program starts, since they may be edited while it runs.
  std::future<Sources> reading = std::async(std::launch::async, [&] {
    return readSources(options.sources.empty() ? std::vector<std::string>{"."} : options.sources);
  });
  const Scratch scratch;
  const Exit exit = run({.arguments = options.program,
                         .streams = Streams::Inherit,
                         .environment = {"CUDA_INJECTION64_PATH=" + library(),
                                         kRecordVariable + ("=" + scratch.path.string())},
                         .onStart = passSignalsTo});
  std::signal(SIGTERM, SIG_DFL);

  const std::vector<Part> parts = partsIn(scratch.path);
  Recording recording = merged(parts);
  if (recording.gpu.empty())
    recording.gpu = askHelper("probe").name;
  const Sources sources = reading.get();
  for (RecordedKernel &kernel : recording.kernels)
    kernel.definitions = sources.definitionsOf(kernel.symbol);
  replaceFile(options.recordFile, toJson(recording));

  if (!sources.complete)
    tell("warning: there are too many files to search for kernels; name their folders before --");
  if (recording.kernels.empty())
    tell(parts.empty() ? "warning: the program did not start CUDA" : "warning: no launch was seen");
  for (const RecordedKernel &kernel : recording.kernels)
    if (kernel.totals.nanoseconds == 0)
      tell("warning: " + kernel.symbol +
           " has no time: it faulted, or the program did not wait for it");
  if (exit.signal)
    tell("the program " + exit.describe());
  return exit.signal ? kStatusOfSignal + exit.signal : exit.status;
}

} // namespace cudalaunch::check
