// The command line.
#pragma once

#include "runtime_check/core/Plan.h"

#include <map>

namespace cudalaunch::check {

enum class Task : uint8_t { Check, Record, Calibrate, Help, Version };
enum class Format : uint8_t { Text, Json, Html };

struct Options {
  Task task = Task::Check;
  Settings settings;
  bool notes = false, all = false;

  std::string report;
  /// A check has either sources to build, or a program that is built. A recording may have both.
  std::vector<std::string> sources, program;
  std::vector<std::string> nvccFlags, programArguments;
  std::string nvcc = "nvcc", linter, gpu;
  std::map<std::string, double> values;
  std::map<std::string, int64_t> elements;

  Format format = Format::Text;
  bool color = false;
  std::string jsonFile, htmlFile, patchFile, profileFile, recordFile;
};

/// `arguments` start with the program's name.
Options readOptions(std::vector<std::string> arguments);
std::string helpText();

} // namespace cudalaunch::check
