// What a kernel's declarations and text say, apart from what it does when it runs.
#pragma once

#include "lint/extract/Program.h"
#include "lint/facts/Kernel.h"

namespace cudalaunch {

/// Fills in its names, parameters, bounds, hash and axis letters.
void describeKernel(Program &program, Function definition, Kernel &kernel);

SharedArray describeShared(Program &program, const clang::VarDecl &variable, const Expr &root);

/// How often the text names the function besides its declarations, be that text active or not.
int mentionsOf(Program &program, Function function);

/// For `threadIdx` and its kin.
std::optional<Op> builtInNamed(const clang::ValueDecl &declaration);

/// The type without its qualifiers, in a way that suits each instance of a template.
std::string spellingOf(Program &program, clang::QualType type);

} // namespace cudalaunch
