// The rules as the front doors see them, without the model's headers.
#pragma once

#include "lint/report/Formats.h"

#include <llvm/Support/Error.h>

namespace cudalaunch {

std::vector<llvm::StringRef> ruleNames();
llvm::Error checkRuleName(llvm::StringRef name);
/// The rules, and then the complaints about suppression comments.
std::vector<RuleDescription> describeRules();

} // namespace cudalaunch
