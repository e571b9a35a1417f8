// What a precompiled layer must hand on beside its AST, so that a parse which starts from it knows
// all that a whole parse would.
#pragma once

#include "lint/parse/Parse.h"

namespace clang {
class ASTReader;
class ASTWriter;
class Decl;
} // namespace clang

namespace cudalaunch {

/// The user's declarations, in the order in which they were made. Clang would load the former only
/// along with every library's, and the latter in another order.
struct UserDeclarations {
  std::vector<clang::Decl *> topLevel;
  std::vector<const clang::Decl *> instances;
};

/// After the writer has written the layer.
std::string saveRecord(const ParseRecord &record, const UserDeclarations &declarations,
                       clang::ASTWriter &writer);

/// Adds what was saved with the layer at that index, and loads its declarations.
bool restoreRecord(std::string_view saved, clang::ASTReader &reader, unsigned pch,
                   ParseRecord &record, std::vector<clang::Decl *> &topLevel);

} // namespace cudalaunch
