#include "lint/parse/LargeLibraries.h"

#include "lint/parse/PreambleScan.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace cudalaunch {
namespace {

/// The largest first, so that files with different ones share most.
constexpr std::array<llvm::StringRef, 13> kLibraries{"cub/cub.cuh",
                                                     "thrust/device_vector.h",
                                                     kTorch,
                                                     "glm/glm.hpp",
                                                     "glm/gtc/",
                                                     "thrust/",
                                                     "cub/",
                                                     "cooperative_groups.h",
                                                     "cooperative_groups/",
                                                     "cuda/std/",
                                                     "cuda/atomic",
                                                     "cuda/barrier",
                                                     "cuda/pipeline"};

size_t rankIn(llvm::ArrayRef<llvm::StringRef> starts, llvm::StringRef text) {
  return llvm::find_if(starts, [&](llvm::StringRef start) { return text.starts_with(start); }) -
         starts.begin();
}

bool startsWithOneOf(llvm::ArrayRef<llvm::StringRef> starts, llvm::StringRef text) {
  return rankIn(starts, text) < starts.size();
}

/// The system's `<math.h>` is found before any of the project's.
bool mayBeStandard(llvm::StringRef spelling) {
  return !spelling.contains('/') && (spelling.ends_with(".h") || !spelling.contains('.'));
}

} // namespace

llvm::StringRef standInForTorch(llvm::StringRef spelling) {
  if (!startsWithOneOf({"torch/", "ATen/", "c10/", "THC/"}, spelling) ||
      (!spelling.ends_with(".h") && !spelling.ends_with(".cuh")))
    return "";
  return spelling.ends_with("/DeviceUtils.cuh") ? "torch/cudalaunch_device_utils.h" : kTorchStandIn;
}

llvm::StringRef largeLibraryOf(llvm::StringRef spelling, bool isAngled) {
  if (standInForTorch(spelling) == kTorchStandIn)
    return kTorch;
  return isAngled && startsWithOneOf(kLibraries, spelling) ? spelling : "";
}

bool liesInLargeLibrary(llvm::StringRef path) {
  // Many projects have a folder named `cuda`.
  return llvm::any_of(kLibraries, [&](llvm::StringRef library) {
    return !library.starts_with("cuda/") &&
           path.contains(("/" + library.split('/').first + "/").str());
  });
}

bool configuresLargeLibrary(llvm::StringRef macro) {
  return startsWithOneOf({"CUB_NS_", "CUB_WRAPPED_", "CUB_DISABLE_", "THRUST_", "CCCL_", "_CCCL_",
                          "LIBCUDACXX_", "_LIBCUDACXX_", "_CG_", "__CUDA_NO_", "CUDA_NO_",
                          "_GLIBCXX_", "GLM_FORCE_", "NDEBUG"},
                         macro);
}

LibraryScan::Includes LibraryScan::includesOf(const std::string &file, llvm::StringRef text,
                                              Project &project) {
  const std::string folder = llvm::sys::path::parent_path(file).str();
  Includes found;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = afterInclude(line.ltrim());
    if (line.empty())
      continue;
    const bool isAngled = line.starts_with('<');
    const llvm::StringRef spelling = line.substr(1).split(isAngled ? '>' : '"').first;
    if (const llvm::StringRef library = largeLibraryOf(spelling, isAngled); !library.empty())
      found.libraries.push_back(library.str());
    else if (const std::string beside = absolutePath(spelling.str(), folder);
             !isAngled && llvm::sys::fs::is_regular_file(beside))
      found.headers.push_back(realPath(beside));
    else if (std::optional<std::string> nearest = isAngled && mayBeStandard(spelling)
                                                      ? std::nullopt
                                                      : project.findHeader(spelling, file))
      found.headers.push_back(std::move(*nearest));
  }
  return found;
}

std::vector<std::string> LibraryScan::librariesOf(const std::string &file, llvm::StringRef text,
                                                  Project &project) {
  std::set<std::pair<size_t, std::string>> ranked;
  llvm::SetVector<llvm::StringRef> reached;
  const auto add = [&](const Includes &includes) {
    for (const std::string &library : includes.libraries)
      ranked.emplace(rankIn(kLibraries, library), library);
    reached.insert_range(includes.headers);
  };
  const Includes own = includesOf(file, text, project);
  add(own);
  for (size_t next = 0; next < reached.size();) {
    const llvm::StringRef path = reached[next++];
    const auto [header, isNew] = headers_.try_emplace(path);
    // Opening a pipe would block the whole run, where only a worker can be given up.
    if (isNew && llvm::sys::fs::is_regular_file(path))
      if (const auto buffer = llvm::MemoryBuffer::getFile(path))
        header->second = includesOf(path.str(), (*buffer)->getBuffer(), project);
    add(header->second);
  }
  const auto libraries = llvm::make_second_range(ranked);
  return {libraries.begin(), libraries.end()};
}

} // namespace cudalaunch
