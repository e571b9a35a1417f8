#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

namespace cudalaunch {

/// A value that its copies share until one of them changes it.
template <class T> class Shared {
public:
  explicit Shared(T value = {}) : box_(new Box(std::move(value))) {}

  Shared(const Shared &) = default;
  Shared(Shared &&) noexcept = default;
  Shared &operator=(const Shared &) = default;
  /// Without a test of the old value, a list of these shifts faster.
  Shared &operator=(Shared &&other) noexcept {
    box_.swap(other.box_);
    return *this;
  }
  ~Shared() = default;

  const T &operator*() const { return box_->value; }
  const T *operator->() const { return &box_->value; }
  T &own() {
    if (box_.useCount() > 1)
      box_ = new Box(*box_);
    return box_->value;
  }
  /// By identity.
  auto operator<=>(const Shared &other) const { return box_.get() <=> other.box_.get(); }
  bool operator==(const Shared &other) const { return box_ == other.box_; }

private:
  struct Box : llvm::RefCountedBase<Box> {
    explicit Box(T given) : value(std::move(given)) {}
    T value;
  };
  llvm::IntrusiveRefCntPtr<Box> box_;
};

} // namespace cudalaunch
