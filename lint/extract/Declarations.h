// What a kernel's declarations and text say, apart from what it does when it runs.
#pragma once

#include "lint/extract/Program.h"
#include "lint/facts/Kernel.h"

namespace cudalaunch {

/// Fills in its names, parameters, bounds, hash and axis letters.
void describeKernel(Program &program, Function definition, Kernel &kernel);

SharedArray describeShared(Program &program, const clang::VarDecl &variable, const Expr &root);

} // namespace cudalaunch
