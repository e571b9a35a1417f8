#include "lint/workspace/Catalog.h"

#include "lint/support/Names.h"
#include "lint/workspace/Suppression.h"
#include "rules/Rules.h"

namespace cudalaunch {

std::vector<llvm::StringRef> ruleNames() {
  std::vector<llvm::StringRef> names;
  for (const Rule &rule : allRules())
    names.emplace_back(rule.name);
  return names;
}

llvm::Error checkRuleName(llvm::StringRef name) { return checkName("rule", name, ruleNames()); }

std::vector<RuleDescription> describeRules() {
  std::vector<RuleDescription> rules;
  for (const Rule &rule : allRules())
    rules.push_back({rule.name, rule.summary, pageOf(rule)});
  rules.push_back({kUnusedSuppression, "a NOLINT comment that hides nothing",
                   "Remove the rule from the comment, or the comment."});
  rules.push_back({kUnmatchedSuppression, "a NOLINTBEGIN or NOLINTEND without its partner",
                   "The two comments must be in one file, and name the same rules."});
  return rules;
}

} // namespace cudalaunch
