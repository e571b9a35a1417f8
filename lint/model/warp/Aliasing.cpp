#include "lint/model/warp/Aliasing.h"

namespace cudalaunch {

bool awaitsLoads(const Access &store, const Kernel &kernel) {
  int stores = 0;
  bool hasLoad = false, hasLaterLoad = false;
  for (const Access &one : kernel.accesses()) {
    if (one.context.loops != store.context.loops)
      continue;
    // The compiler tells two places in one array apart by their offsets.
    if (rootOf(one.address) != rootOf(store.address)) {
      const bool isHeldBack =
          one.kind == AccessKind::Load && one.space == Space::Global && mayAlias(one, store);
      hasLoad |= isHeldBack;
      hasLaterLoad |= isHeldBack && stores > 0;
    } else if (one.kind == AccessKind::Store) {
      if (hasLaterLoad)
        return true;
      ++stores;
    }
  }
  return hasLoad && stores == 1 && store.address.uses(kUsesCounter);
}

} // namespace cudalaunch
