#pragma once

#include "lint/facts/Facts.h"

namespace cudalaunch {

struct Unit {
  FileFacts facts;
  /// False when it was parsed only for the sake of an input that it includes.
  bool isInput = true;
  /// Where `facts` holds only a part: the whole, for a KernelStore.
  std::string_view packed = {};
};

} // namespace cudalaunch
