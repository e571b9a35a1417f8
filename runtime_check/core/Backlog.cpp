#include "runtime_check/core/Backlog.h"

#include <utility>

namespace cudalaunch::check {
namespace {

/// About what a container's node takes, with the allocator's share.
constexpr size_t kBytesOfEntry = 128;

size_t bytesOf(const Arguments &arguments) {
  size_t bytes = kBytesOfEntry;
  if (arguments)
    for (const std::string &argument : *arguments)
      bytes += sizeof(std::string) + argument.size();
  return bytes;
}

} // namespace

void Backlog::add(uint32_t correlation, Waiting waiting) {
  if (recentBytes_ > maxBytes_ / 2) {
    older_ = std::exchange(recent_, {});
    recentBytes_ = 0;
  }
  recentBytes_ += waiting.bytes;
  recent_[correlation] = std::move(waiting);
}

void Backlog::addLaunch(uint32_t correlation, std::vector<std::string> arguments) {
  Waiting waiting{std::move(arguments), nullptr};
  waiting.bytes = bytesOf(waiting.arguments);
  add(correlation, std::move(waiting));
}

void Backlog::addGraphLaunch(uint32_t correlation, std::shared_ptr<const NodeArguments> nodes) {
  size_t bytes = kBytesOfEntry;
  // The first launch that holds on to a graph's arguments, beside their owner, pays for them.
  if (nodes.use_count() <= 2)
    for (const auto &[node, arguments] : *nodes)
      bytes += bytesOf(arguments);
  add(correlation, {std::nullopt, std::move(nodes), bytes});
}

Arguments Backlog::take(uint32_t correlation, uint64_t node) {
  for (auto *generation : {&recent_, &older_}) {
    const auto found = generation->find(correlation);
    if (found == generation->end())
      continue;
    Waiting &waiting = found->second;
    if (waiting.nodes)
      return waiting.nodes->contains(node) ? waiting.nodes->at(node) : std::nullopt;
    // A graph that a kernel launches may carry the ID of that kernel's launch.
    if (node != 0)
      return std::nullopt;
    Arguments arguments = std::move(waiting.arguments);
    recentBytes_ -= generation == &recent_ ? waiting.bytes : 0;
    generation->erase(found);
    return arguments;
  }
  return std::nullopt;
}

} // namespace cudalaunch::check
