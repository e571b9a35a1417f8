// Decides which memory a replay must save. That is all of the context's device memory, since a
// wrong candidate may write anywhere. Host and managed memory are slow to copy and in use by the
// host's threads, so they are saved only if a chain of pointers leads there from the launch.
#pragma once

#include "runtime_check/replay/Reach.h"

namespace cudalaunch::check {

/// Where the module keeps each of its variables, named by `plainName`.
std::vector<Buffer> variablesOf(CUfunction function, const ModuleSymbols &symbols);

/// The kernel reaches `roots` without a pointer. Throws if the launch can reach memory that cannot
/// be saved, or if the copy does not fit.
std::vector<Buffer> buffersToSave(const Queue &queue, const Inventory &inventory, const Site &site,
                                  const Call &call, const std::vector<Buffer> &roots);

} // namespace cudalaunch::check
