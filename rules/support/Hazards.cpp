#include "rules/support/Hazards.h"

#include <llvm/Support/Path.h>

namespace cudalaunch {
namespace {

using BlockIndex = std::array<int64_t, 3>;

std::string tupleOf(const BlockIndex &index, size_t axes) {
  return axes == 1
             ? std::to_string(index[0])
             : llvm::formatv("({0})", llvm::make_range(index.begin(), index.begin() + axes)).str();
}

const char *verbOf(const Participant &one) {
  return std::array{"reads", "stores", "atomically updates"}[static_cast<size_t>(one.access->kind)];
}

std::string lineOf(const Participant &one, const Participant &reported) {
  const Location &location = one.point->location;
  return "line " + std::to_string(location.line) +
         (location.file == reported.point->location.file
              ? ""
              : " of " + llvm::sys::path::filename(location.file).str());
}

std::string laterBy(const Participant &first, const Participant &second) {
  for (const auto [loop, other, from, to] :
       llvm::zip(first.point->context.loops, second.point->context.loops, first.iterations,
                 second.iterations))
    if (loop == other && from != to && first.block == second.block)
      return to == from + 1 ? " of the next iteration" : " of a later iteration";
  const auto [a, b] = std::ranges::mismatch(first.point->calls, second.point->calls);
  return a != first.point->calls.end() && b != second.point->calls.end()
             ? ", in the call on line " + std::to_string(b->line)
             : "";
}

} // namespace

std::string threadOf(const Hazard &hazard, const Participant &one) {
  const Shape &block = hazard.shape;
  const bool namesBlock = hazard.first.block != BlockIndex() || hazard.second.block != BlockIndex();
  return "thread " +
         tupleOf({one.thread % block.x, one.thread / block.x % block.y,
                  one.thread / (block.x * block.y)},
                 block.z > 1 ? 3 : (block.y > 1 ? 2 : 1)) +
         (namesBlock
              ? " of block " + tupleOf(one.block, one.block[2] > 0 ? 3 : (one.block[1] > 0 ? 2 : 1))
              : "");
}

std::string arrayOf(const Kernel &kernel, const Hazard &hazard) {
  const auto array = std::ranges::find(kernel.sharedArrays, hazard.array, &SharedArray::root);
  if (array != kernel.sharedArrays.end())
    return array->name;
  return hazard.array.name().empty() ? "the array" : hazard.array.name();
}

std::string elementOf(const Kernel &kernel, const Hazard &hazard) {
  const std::string name = arrayOf(kernel, hazard);
  int64_t bytes = 0, columns = 0;
  if (const auto array = std::ranges::find(kernel.sharedArrays, hazard.array, &SharedArray::root);
      array != kernel.sharedArrays.end()) {
    if (array->bytes == array->elementBytes && array->bytes == hazard.second.access->bytes)
      return name;
    bytes = array->bytes == array->elementBytes ? 0 : array->elementBytes;
    columns = array->columns;
  } else if (hazard.array.op() == Op::Param) {
    bytes = kernel.parameters[parameterOf(hazard.array.value())].element.bytes;
  }
  if (bytes == 0)
    return llvm::formatv("byte {0} of {1}", hazard.offset, name);
  const int64_t index = hazard.offset / bytes;
  return columns > 0 ? llvm::formatv("{0}[{1}][{2}]", name, index / columns, index % columns).str()
                     : llvm::formatv("{0}[{1}]", name, index).str();
}

std::string describeRace(const Kernel &kernel, const Hazard &hazard) {
  const Participant &first = hazard.first, &second = hazard.second;
  return llvm::formatv("{0} {1} {2} on {3} while {4} {5} it on {6}{7}", threadOf(hazard, first),
                       verbOf(first), elementOf(kernel, hazard), lineOf(first, second),
                       threadOf(hazard, second), verbOf(second), lineOf(second, second),
                       laterBy(first, second));
}

bool updatesOneAddress(const Hazard &race) {
  return race.second.access && race.first.access->address == race.second.access->address &&
         race.first.access->context.condition == race.second.access->context.condition &&
         race.first.iterations == race.second.iterations;
}

bool isInOneStatement(const Hazard &race) {
  const ProgramPoint &first = *race.first.point, &second = *race.second.point;
  return race.second.access && !race.remedy && first.location.line == second.location.line &&
         first.calls == second.calls && race.first.iterations == race.second.iterations;
}

PendingFinding &reportHazard(Findings &findings, const Instance &variant, const Hazard &hazard,
                             std::string message) {
  if (!hazard.assumptions.empty())
    message += " (assuming " + hazard.assumptions + ")";
  const ProgramPoint &point = *hazard.second.point;
  PendingFinding &pending = findings.inKernel({Impact::Wrong, likelyIf(hazard.isLikely)},
                                              point.location, variant.launch, std::move(message));
  pending.point(point);
  if (hazard.second.access && hazard.second.access->space == Space::Shared)
    pending.array = hazard.array;
  return pending;
}

PendingFinding &reportRace(Findings &findings, const Instance &variant, const Hazard &hazard,
                           const std::string &remedy, const std::string &barrier) {
  std::string message;
  if (hazard.kind == Hazard::Kind::Collision)
    message = llvm::formatv(
        "loaded data picks one of {0} elements of {1} for each thread to update, so threads "
        "that pick the same one lose updates; use an atomic",
        hazard.offset, arrayOf(variant.kernel, hazard));
  else if (hazard.kind == Hazard::Kind::StorageReuse)
    message = llvm::formatv(
        "{0} reuses the storage in {1} while slower warps may still be in the call on {2}{3}; {4}",
        hazard.name, arrayOf(variant.kernel, hazard), lineOf(hazard.first, hazard.second),
        hazard.first.iterations < hazard.second.iterations &&
                hazard.first.point == hazard.second.point
            ? " of the iteration before"
            : "",
        remedy);
  else
    message = (hazard.isByData ? "for some data, " : "") + describeRace(variant.kernel, hazard) +
              "; " + remedy;
  PendingFinding &pending = reportHazard(findings, variant, hazard, std::move(message));
  std::vector<Remark> launch = std::exchange(pending.finding.related, {});
  if (hazard.first.point != hazard.second.point)
    pending.point(*hazard.first.point,
                  hazard.first.access ? "this is the other access" : "this is the other call");
  for (const Access *other : hazard.others)
    if (other->location != pending.finding.location)
      pending.finding.related.push_back({other->location, "this access too"});
  llvm::append_range(pending.finding.related, launch);
  if (hazard.remedy && !barrier.empty())
    pending.offerRemedy(llvm::formatv("insert {0} before line {1}", barrier,
                                      hazard.remedy->before.start.location.line),
                        {insertStatement(hazard.remedy->before, barrier + ";")});
  return pending;
}

} // namespace cudalaunch
