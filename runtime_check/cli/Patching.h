// What a check does for --patch and for the diffs of the HTML page, before and after the run.
#pragma once

#include "runtime_check/cli/EditedFiles.h"
#include "runtime_check/report/Results.h"

namespace cudalaunch::check {

/// Throws if writing `file` would overwrite a source, be it one of the report's or not.
void requireNoSource(const std::string &file, const LintReport &report);

/// Sets `results.patch`, which is to be written to `file`.
void addPatch(Results &results, const Journal &journal, const EditedFiles &files,
              const std::string &file);

/// Gives each change that has edits its `diff`, or else a note on its launch that says why not.
void addDiffs(Results &results, const EditedFiles &files);

} // namespace cudalaunch::check
