// Turns the fixes of a report into changed files, or into a patch.
#pragma once

#include "lint/report/Report.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalaunch {

struct FixOptions {
  bool unsafe = false;
  /// Whether notes are fixed too.
  bool notes = false;
};

/// The fixes that the options admit, each once. Of two that overlap, the more severe finding's is
/// kept, and then a rewrite.
std::vector<Fix> chooseFixes(const Report &report, const FixOptions &options);

/// Replaces each file atomically, and returns how many fixes were applied. A file that cannot be
/// read or written, or has changed since it was analysed, goes to `failures`, and no fix that
/// touches it is applied anywhere.
size_t applyFixes(std::vector<Fix> fixes, std::vector<Remark> &failures);

/// A unified diff of what `applyFixes` would do.
void writeDiff(std::vector<Fix> fixes, llvm::raw_ostream &out, std::vector<Remark> &failures);

/// Ends each recommendation with the command that applies it. That depends on the finding's
/// severity and the fix's safety, so it comes after all that changes either.
void addFixHints(Report &report);

/// An edit reaches all instances of a template.
bool isOfOneKernel(const Finding &a, const Finding &b);

/// Whether the two cannot both be applied.
bool collide(const Fix &a, const Fix &b);

/// `text` with those of the edits that lie in `file`. Nothing if it is not the text they are for.
std::optional<std::string> edited(const std::string &file, std::string text,
                                  llvm::ArrayRef<const Fix *> fixes);

} // namespace cudalaunch
