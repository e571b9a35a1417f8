#include "runtime_check/core/Recording.h"

#include <algorithm>
#include <ranges>

namespace cudalaunch::check {
namespace {

constexpr size_t kDigitsOfWord = 8;

/// Leaves in `kept` only the 4-byte words in which both agree.
void keepCommon(Arguments &kept, const Arguments &other) {
  if (!kept || !other ||
      !std::ranges::equal(*kept, *other, {}, &std::string::size, &std::string::size))
    return kept.reset();
  for (size_t i = 0; i < kept->size(); ++i) {
    std::string &digits = (*kept)[i];
    for (size_t at = 0; at < digits.size(); at += kDigitsOfWord) {
      const size_t length = std::min(kDigitsOfWord, digits.size() - at);
      if (digits.compare(at, length, (*other)[i], at, length) != 0)
        digits.replace(at, length, length, '?');
    }
  }
}

template <class T> void sortByTime(std::vector<T> &items) {
  std::ranges::stable_sort(items, std::greater(),
                           [](const T &item) { return item.totals.nanoseconds; });
}

} // namespace

Tally::Kernel &Tally::kernelOf(std::string_view symbol, int registers, int64_t staticSharedBytes) {
  auto found = kernels_.find(symbol);
  if (found == kernels_.end())
    found = kernels_.emplace(symbol, Kernel{{std::string(symbol)}}).first;
  // Two modules may each have a kernel of this name.
  RecordedKernel &head = found->second.head;
  head.registers = std::max(head.registers, registers);
  head.staticSharedBytes = std::max(head.staticSharedBytes, staticSharedBytes);
  return found->second;
}

void Tally::list(Kernel &kernel, const Geometry &geometry, const Arguments &arguments,
                 Totals totals) {
  Shape &shape = kernel.shapes[geometry];
  shape.nanoseconds += totals.nanoseconds;
  std::vector<RecordedLaunch> &launches = shape.launches;
  const auto absorb = [](RecordedLaunch &launch, const Arguments &other, Totals added) {
    keepCommon(launch.arguments, other);
    launch.totals += added;
  };
  // Launches whose arguments are not known stay apart, so that they do not erase the others'.
  const auto twin = std::ranges::find_if(launches, [&](const RecordedLaunch &launch) {
    return shape.merged ? launch.arguments.has_value() == arguments.has_value()
                        : launch.arguments == arguments;
  });
  if (twin != launches.end())
    absorb(*twin, arguments, totals);
  else
    launches.push_back({geometry, arguments, totals});

  if (launches.size() > kMaxListed) {
    const auto unknown = std::ranges::partition(
        launches, [](const RecordedLaunch &launch) { return launch.arguments.has_value(); });
    for (auto other = launches.begin() + 1; other < unknown.begin(); ++other)
      absorb(launches.front(), other->arguments, other->totals);
    launches.erase(launches.begin() + 1, unknown.begin());
    shape.merged = true;
  }

  if (kernel.shapes.size() > kMaxShapes) {
    std::vector<std::pair<int64_t, Geometry>> times;
    times.reserve(kernel.shapes.size());
    for (const auto &[key, value] : kernel.shapes)
      times.emplace_back(value.nanoseconds, key);
    std::ranges::sort(times);
    for (size_t i = 0; i < kMaxShapes / 2; ++i)
      kernel.shapes.erase(times[i].second);
  }
}

void Tally::add(std::string_view symbol, int registers, int64_t staticSharedBytes,
                const Geometry &geometry, const Arguments &arguments, Totals totals) {
  Kernel &kernel = kernelOf(symbol, registers, staticSharedBytes);
  kernel.head.totals += totals;
  list(kernel, geometry, arguments, totals);
}

void Tally::add(const RecordedKernel &other) {
  Kernel &kernel = kernelOf(other.symbol, other.registers, other.staticSharedBytes);
  kernel.head.totals += other.totals;
  for (const RecordedLaunch &launch : other.launches)
    list(kernel, launch.geometry, launch.arguments, launch.totals);
}

std::vector<RecordedKernel> Tally::kernels(size_t listed) const {
  std::vector<RecordedKernel> all;
  for (const Kernel &kernel : kernels_ | std::views::values) {
    std::vector<RecordedLaunch> &launches = all.emplace_back(kernel.head).launches;
    for (const Shape &shape : kernel.shapes | std::views::values)
      launches.insert(launches.end(), shape.launches.begin(), shape.launches.end());
    sortByTime(launches);
    launches.resize(std::min(launches.size(), listed));
  }
  sortByTime(all);
  return all;
}

} // namespace cudalaunch::check
