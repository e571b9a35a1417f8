// Decides from which host functions a file's launches are walked.
#pragma once

#include "lint/extract/Program.h"
#include "lint/facts/Facts.h"

namespace cudalaunch {

/// Adds the launches, their sites, and the calls of launchers in other files.
void extractLaunches(Program &program, FileFacts &facts);

/// Walks one function on its own with its constants left open, to see what follows from each.
void extractSyntaxes(Program &program, Function owner, FileFacts &facts);

} // namespace cudalaunch
