#pragma once

#include <span>
#include <string_view>

namespace cudalaunch {

/// A file that `embed_files` in cmake/Embed.cmake compiled in. A NUL follows its text.
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

} // namespace cudalaunch
