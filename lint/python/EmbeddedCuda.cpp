#include "lint/python/EmbeddedCuda.h"

#include "lint/python/Interpreter.h"
#include "lint/python/Launcher.h"
#include "lint/python/Sheet.h"

#include <algorithm>
#include <filesystem>
#include <numeric>

namespace cudalaunch {
namespace python {
namespace {

constexpr size_t kMaxVersionsOfLaunch = 8;

struct Placement {
  std::string space;
  int lastRow = kNowhere;
};

/// The text as Python reads it: without a byte-order mark, and with one kind of line end.
std::string normalize(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF"))
    text.remove_prefix(3);
  std::string result;
  for (size_t at = 0; at < text.size(); ++at)
    if (!text.substr(at).starts_with("\r\n"))
      result += text[at] == '\r' ? '\n' : text[at];
  return result;
}

/// Where a module's kernels are written, which may be far from the text that they share.
int positionOf(const Module &module) {
  const size_t kernel = module.source.bytes.rfind("__global__");
  return kernel == std::string::npos ? module.offset : module.source.origins[kernel];
}

std::vector<Placement> placeModules(Program &program, Sheet &sheet,
                                    std::vector<std::string> &flags) {
  std::set<int> launchRows;
  for (const KernelCall &call : program.calls)
    launchRows.insert(sheet.rowOf(call.offset));
  std::vector<size_t> order(program.modules.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t at) { return positionOf(program.modules[at]); });
  std::vector<Placement> placements(order.size());
  for (const size_t index : order) {
    const Module &module = program.modules[index];
    Placement &placement = placements[index];
    if (order.size() > 1)
      placement.space = "source" + std::to_string(index + 1);
    Text source;
    std::vector<std::string> own;
    for (const std::string &flag : module.flags) {
      if (placement.space.empty() || !flag.starts_with("-D")) {
        own.push_back(flag);
        continue;
      }
      // A flag would reach the other sources too.
      const size_t equals = flag.find('=');
      source.add(Text("#define " + flag.substr(2, equals - 2) + " " +
                      (equals == std::string::npos ? "1" : flag.substr(equals + 1)) + "\n"));
    }
    source.add(module.source);
    placement.lastRow = sheet.place(source, placement.space, launchRows, own);
    if (placement.lastRow != kNowhere)
      flags.insert(flags.end(), own.begin(), own.end());
    else
      program.skipped.emplace(module.offset,
                              "the CUDA source reorders its kernels, or shares them with another");
  }
  return placements;
}

void placeLaunches(Program &program, const std::vector<Placement> &placements, Sheet &sheet) {
  std::map<int, std::set<Launcher>> written;
  std::string instances;
  int count = 0;
  for (const KernelCall &call : program.calls) {
    const Kernel &kernel = program.kernels[call.kernel];
    const Placement &placement = placements[kernel.module];
    if (placement.lastRow == kNowhere)
      continue;
    const int row = sheet.rowOf(call.offset);
    if (sheet[row].isDirective || sheet[row].isInsideCode) {
      program.skipped.emplace(call.offset, "the launch stands between parts of a CUDA source");
      continue;
    }
    const std::string target =
        (placement.space.empty() ? "" : placement.space + "::") + kernel.name;
    // A launch above its kernel is a template, which the end of the file instantiates.
    const bool isEarly = row < placement.lastRow;
    const Launcher launcher = writeLauncher(program, call, isEarly ? "kernel_" : target);
    std::set<Launcher> &versions = written[call.offset];
    if (!versions.insert({launcher.head + target, launcher.tail}).second)
      continue;
    if (versions.size() > kMaxVersionsOfLaunch) {
      program.skipped.emplace(call.offset, "the launch is reached with too many different values");
      continue;
    }
    const std::string name = "python_launch_" + std::to_string(++count);
    std::string head = "void " + name + launcher.head, tail = launcher.tail;
    if (isEarly) {
      head = "template <auto kernel_> " + replace(Text(head), "<&kernel_", Text("<kernel_")).bytes;
      tail = replace(Text(tail), "<&kernel_", Text("<kernel_")).bytes;
      instances += "auto *" + name + "_use = &" + sheet[row].space + name + "<&" + target + " >; ";
    }
    // With its head on the row above, the launch can start in its own column.
    if (row > 0 && sheet[row].text.empty() && !sheet[row - 1].isDirective) {
      sheet[row - 1].text += " " + head;
      sheet[row].text = std::string(sheet.columnOf(call.offset), ' ') + tail;
    } else {
      sheet[row].text += " " + head + tail;
    }
  }
  if (count)
    sheet[0].text.insert(0, kLauncherSupport);
  if (!instances.empty())
    sheet[std::max(sheet.rowOf(INT32_MAX),
                   std::ranges::max(placements, {}, &Placement::lastRow).lastRow + 1)]
        .text += " " + instances;
}

} // namespace
} // namespace python

bool mayEmbedCuda(std::string_view text) {
  constexpr std::string_view kNames[] = {"RawKernel", "RawModule", "SourceModule", "load_inline"};
  return std::ranges::any_of(
      kNames, [&](std::string_view name) { return text.find(name) != std::string_view::npos; });
}

EmbeddedCuda translatePython(const std::string &path, std::string_view text) {
  using namespace python;
  const std::string normal = normalize(text);
  const std::optional<Node> root = parse(normal);
  if (!root)
    return {{}, {}, {{{path, 1, 1}, "the Python code is nested too deeply"}}};
  Program program = Interpreter::run(*root);
  for (const Kernel &kernel : program.kernels)
    if (!kernel.isCalled)
      program.skipped.emplace(kernel.offset,
                              "no launch of '" + kernel.name + "' could be followed in this file");
  EmbeddedCuda result;
  Sheet sheet(normal);
  placeLaunches(program, placeModules(program, sheet, result.flags), sheet);
  result.source = sheet.text();
  for (std::string &flag : result.flags)
    if (flag.starts_with("-I"))
      flag = "-I" + (std::filesystem::path(path).parent_path() / flag.substr(2)).string();
  for (const auto &[offset, reason] : program.skipped)
    result.skipped.push_back({{path, sheet.rowOf(offset) + 1, sheet.columnOf(offset) + 1}, reason});
  return result;
}

} // namespace cudalaunch
