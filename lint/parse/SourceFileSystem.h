// The files as the parser sees them: the disk or the editor's text with chevrons joined, the
// embedded headers, and one virtual include folder that holds every header of the project.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <map>

namespace cudalaunch {

/// Searched last. A name under it resolves to the project's nearest file of that name.
constexpr std::string_view kProjectFolder = "/<project>";

/// The unsaved texts are not copied.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
sourceFileSystem(const std::string &mainFile,
                 const std::map<std::string, std::string_view> &unsaved);

} // namespace cudalaunch
