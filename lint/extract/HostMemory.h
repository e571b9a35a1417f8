// Which pointers of a host walk lead to pageable memory, which a kernel cannot reach.
#pragma once

#include "lint/extract/Cursor.h"

namespace cudalaunch {

class Walker;
struct CallSite;

class HostMemory {
public:
  explicit HostMemory(Walker &walker) : w_(walker) {}

  void add(const Expr &pointer, const clang::Expr &where, std::string message);
  void addElements(const Expr &pointer, const CallSite &call);
  /// A call that the walk does not enter may register what it is handed.
  void noteCall(const CallSite &call);
  /// As Launch::hostPointers.
  std::map<int64_t, Remark> among(const std::map<int64_t, Expr> &arguments) const;

private:
  std::optional<Remark> describe(const Expr &root) const;

  Walker &w_;
  std::map<Expr, Remark> allocations_;
  std::set<Expr> elements_, registered_;
  /// Whether memory was registered that could be any of them.
  bool mayAllBeRegistered_ = false;
};

} // namespace cudalaunch
