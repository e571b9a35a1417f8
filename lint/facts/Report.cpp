#include "lint/facts/Report.h"

namespace cudalaunch {

const char *nameOf(Severity severity) {
  return std::array{"note", "warning", "error"}[static_cast<size_t>(severity)];
}

const char *nameOf(Space space) {
  return std::array{"global", "shared", "constant", "local", "unknown"}[static_cast<size_t>(space)];
}

const char *nameOf(AccessKind kind) {
  return std::array{"load", "store", "atomic"}[static_cast<size_t>(kind)];
}

} // namespace cudalaunch
