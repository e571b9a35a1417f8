// A temporary folder, which goes with its owner.
#pragma once

#include "runtime_check/core/Support.h"

#include <cstring>
#include <filesystem>

namespace cudalaunch::check {

struct Scratch {
  std::filesystem::path path;

  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "cudalaunch-check-XXXXXX";
    if (!mkdtemp(name.data()))
      throw Error("cannot make '" + name + "': " + strerror(errno));
    path = std::filesystem::canonical(name);
  }
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
};

} // namespace cudalaunch::check
