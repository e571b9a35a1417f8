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

} // namespace cudalaunch
