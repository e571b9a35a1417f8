// What a parse asked of the disk, and the answers. As long as the disk gives the same answers, the
// same flags give the same AST. A header that was looked for and not found is among the questions.
#pragma once

#include "lint/parse/Project.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <map>
#include <set>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace cudalaunch {

struct Probe {
  enum class Kind : uint8_t {
    /// Whether there is a file or a folder, and where its links lead.
    Presence,
    Content,
    Listing,
  };
  Kind kind = Kind::Presence;
  std::string path;
  /// A hash.
  uint64_t answer = 0;

  auto operator<=>(const Probe &) const = default;
};

struct Trace {
  /// Encoded, so that the thousands which most files share are compared as one.
  std::string probes;
  /// For each header that was looked for in the whole project: the file that was found, if any.
  std::map<std::string, std::optional<std::string>> nearest;
};

class Tracer {
public:
  /// The real disk. It must not outlive the tracer.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystem();
  std::optional<std::string> findHeader(Project &project, llvm::StringRef spelling,
                                        const std::string &from);
  Trace trace() const;

private:
  std::set<Probe> probes_;
  decltype(Trace::nearest) nearest_;
};

/// The disk as one run finds it. Each question is put to it once.
class Disk {
public:
  Project &projectOf(const std::string &file);
  /// Whether a parse of `file` would get the trace's answers.
  bool confirms(const Trace &trace, const std::string &file);

private:
  bool confirms(std::string_view probes);

  std::map<std::string, Project> projects_;
  llvm::StringMap<Project *> projectsByFolder_;
  std::array<llvm::StringMap<uint64_t>, 3> answers_;
  llvm::DenseMap<uint64_t, bool> verdicts_;
};

} // namespace cudalaunch
