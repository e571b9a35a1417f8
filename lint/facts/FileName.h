#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace cudalaunch {

/// A path that is kept once, however many locations lie in the file. Copying it is free.
class FileName {
public:
  FileName() = default;
  // NOLINTBEGIN(google-explicit-constructor): it stands in for a string.
  FileName(const std::string &text) : FileName(std::string_view(text)) {}
  FileName(const char *text) : FileName(std::string_view(text)) {}
  operator const std::string &() const { return *text_; }
  operator llvm::StringRef() const { return *text_; }
  // NOLINTEND(google-explicit-constructor)
  explicit FileName(std::string_view text);

  const std::string &str() const { return *text_; }
  bool empty() const { return text_->empty(); }

  bool operator==(const std::string &other) const { return *text_ == other; }
  bool operator==(const FileName &other) const {
    return text_ == other.text_ || *text_ == *other.text_;
  }
  std::strong_ordering operator<=>(const FileName &other) const {
    return text_ == other.text_ ? std::strong_ordering::equal : *text_ <=> *other.text_;
  }

private:
  static const std::string kEmpty;
  const std::string *text_ = &kEmpty;
};

} // namespace cudalaunch
