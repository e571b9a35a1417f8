// The headers that travel inside the program, so that it needs no installed Clang or toolkit.
#pragma once

#include "lint/support/EmbeddedFile.h"

namespace cudalaunch {

/// Where they appear in the parser's file system. No real file lies under it.
constexpr std::string_view kEmbeddedRoot = "/<cudalaunch>/"; /// Under that root.
constexpr std::string_view kPrelude = "prelude/cudalaunch_prelude.h";

/// Ends the name of the made-up file from which a layer is precompiled.
constexpr std::string_view kLayerSourceSuffix = "<includes>";

/// The prelude, and the stand-ins for the toolkit and for PyTorch.
std::span<const EmbeddedFile> ownHeaders();
/// The compiler's part of the C library, such as stddef.h.
std::span<const EmbeddedFile> clangHeaders();

} // namespace cudalaunch
