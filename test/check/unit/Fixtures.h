#pragma once

#include "runtime_check/core/Support.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace cudalaunch::check {

/// Gives each test an empty folder.
class InFolder : public testing::Test {
protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "check-XXXXXX";
    folder = std::filesystem::canonical(mkdtemp(name.data()));
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::filesystem::path folder;
};

inline auto failsWith(const std::string &part) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(part));
}

} // namespace cudalaunch::check
