// The arguments of launches whose times CUPTI has yet to deliver.
#pragma once

#include "runtime_check/core/Recording.h"

#include <memory>
#include <unordered_map>

namespace cudalaunch::check {

/// By CUPTI's ID of a graph's node.
using NodeArguments = std::map<uint64_t, Arguments>;

/// A captured launch never runs, and nothing tells when a graph's last kernel has, so the oldest
/// entries are dropped once there are too many. Not for several threads at once.
class Backlog {
public:
  explicit Backlog(size_t maxBytes = size_t(64) << 20) : maxBytes_(maxBytes) {}

  void addLaunch(uint32_t correlation, std::vector<std::string> arguments);
  void addGraphLaunch(uint32_t correlation, std::shared_ptr<const NodeArguments> nodes);
  /// `node` is 0 outside a graph.
  Arguments take(uint32_t correlation, uint64_t node);

private:
  struct Waiting {
    Arguments arguments;
    std::shared_ptr<const NodeArguments> nodes;
    size_t bytes = 0;
  };
  void add(uint32_t correlation, Waiting waiting);

  size_t maxBytes_, recentBytes_ = 0;
  std::unordered_map<uint32_t, Waiting> recent_, older_;
};

} // namespace cudalaunch::check
