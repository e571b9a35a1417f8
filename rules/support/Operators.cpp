#include "rules/support/Operators.h"

#include <llvm/ADT/SetVector.h>

namespace cudalaunch {

const HostProgram::Function *operatorOf(const HostProgram::Function &function) {
  llvm::SetVector<const HostProgram::Function *> reached;
  reached.insert(&function);
  for (size_t next = 0; next < reached.size(); ++next) {
    const HostProgram::Function *one = reached[next];
    if (!one->facts->tensor.empty())
      return one;
    reached.insert_range(llvm::make_first_range(one->callers));
  }
  return nullptr;
}

void addOncePerFile(std::vector<Finding> &findings, Finding finding) {
  const auto same = llvm::find_if(findings, [&](const Finding &other) {
    return other.location.file == finding.location.file && other.dedupKey == finding.dedupKey &&
           other.confidence == finding.confidence;
  });
  if (same == findings.end()) {
    findings.push_back(std::move(finding));
    return;
  }
  if (finding.location.line < same->location.line) {
    std::swap(finding.location, same->location);
    std::swap(finding.message, same->message);
  }
  if (finding.location != same->location)
    same->related.push_back({finding.location, "this launch too"});
  if (!finding.fix)
    same->fix.reset();
  else if (same->fix && !llvm::is_contained(same->fix->edits, finding.fix->edits.front()))
    same->fix->edits.push_back(finding.fix->edits.front());
}

} // namespace cudalaunch
