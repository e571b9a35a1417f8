// Plain values as bytes, for workers' answers, cache entries and cache keys. A struct is taken
// apart by the compiler, so no field can be forgotten. Only the same build can read the bytes.
#pragma once

#include "lint/facts/Expr.h"
#include "lint/facts/FileName.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include <bit>
#include <ranges>
#include <variant>

namespace cudalaunch {

template <class T>
concept IsOptional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept IsShared = std::same_as<T, std::shared_ptr<typename T::element_type>>;
template <class T>
concept IsWhole = std::is_integral_v<T> || std::is_enum_v<T>;
template <class T>
concept IsVariant = requires { std::variant_size<T>::value; };
/// A struct that is nothing but its two base classes.
template <class T>
concept HasBases = requires { typename T::Bases; };
template <class T>
concept HasFixedSize = requires { std::tuple_size<T>::value; };

/// A text or an expression is written once, and after that by its number.
class Encoder {
public:
  template <class T> void write(const T &value) {
    if constexpr (IsWhole<T>) {
      writeNumber(static_cast<int64_t>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      writeNumber(std::bit_cast<int64_t>(double{value}));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      writeText(value);
    } else if constexpr (IsOptional<T> || IsShared<T>) {
      write(static_cast<bool>(value));
      if (value)
        write(*value);
    } else if constexpr (IsVariant<T>) {
      write(value.index());
      std::visit([this](const auto &held) { this->write(held); }, value);
    } else if constexpr (HasBases<T>) {
      write<typename T::Bases::first_type>(value);
      write<typename T::Bases::second_type>(value);
    } else if constexpr (std::ranges::range<T> && !HasFixedSize<T>) {
      write(value.size());
      for (const auto &item : value)
        write(item);
    } else {
      const auto &[... parts] = value;
      (write(parts), ...);
    }
  }
  void write(const Expr &value);
  void write(const FileName &name) { writeText(name.str()); }

  std::string bytes;

private:
  void writeNumber(int64_t number);
  void writeText(std::string_view text);

  llvm::StringMap<size_t> texts_;
  llvm::DenseMap<uint64_t, size_t> exprs_;
};

/// Stays within the bytes, whatever they are. After the first that make no sense it reads zeros.
class Decoder {
public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <class T> void read(T &value) {
    if constexpr (IsWhole<T>) {
      value = static_cast<T>(readNumber());
    } else if constexpr (std::is_floating_point_v<T>) {
      value = static_cast<T>(std::bit_cast<double>(readNumber()));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      value = readText();
    } else if constexpr (IsOptional<T>) {
      value = readNumber() != 0 ? T(next<typename T::value_type>()) : std::nullopt;
    } else if constexpr (IsShared<T>) {
      using Held = std::remove_const_t<typename T::element_type>;
      value = readNumber() != 0 ? std::make_shared<Held>(next<Held>()) : nullptr;
    } else if constexpr (IsVariant<T>) {
      readAlternative(value, readAtMost(std::variant_size_v<T> - 1));
    } else if constexpr (HasBases<T>) {
      read<typename T::Bases::first_type>(value);
      read<typename T::Bases::second_type>(value);
    } else if constexpr (std::ranges::range<T> && !HasFixedSize<T>) {
      value.clear();
      for (size_t left = readAtMost(rest_.size()); left > 0 && isSound_; --left)
        readItem(value);
      if constexpr (requires { value.shrink_to_fit(); })
        value.shrink_to_fit();
    } else {
      auto &[... parts] = value;
      (read(parts), ...);
    }
  }
  void read(Expr &value) { value = readExpr(1); }
  void read(FileName &name) { name = FileName(readText()); }

  template <class T> T next() {
    T value{};
    read(value);
    return value;
  }
  bool hasEndedWell() const { return isSound_ && rest_.empty(); }

private:
  template <size_t Index = 0, class T> void readAlternative(T &value, size_t index) {
    if (index == Index)
      read(value.template emplace<Index>());
    else if constexpr (Index + 1 < std::variant_size_v<T>)
      readAlternative<Index + 1>(value, index);
  }
  template <class T> void readItem(T &items) {
    if constexpr (requires { typename T::mapped_type; })
      read(items[next<typename T::key_type>()]);
    else
      items.insert(items.end(), next<typename T::value_type>());
  }
  int64_t readNumber();
  size_t readAtMost(size_t most);
  std::string_view readText();
  Expr readExpr(int depth);
  void giveUp();

  std::string_view rest_;
  bool isSound_ = true;
  std::vector<std::string_view> texts_;
  std::vector<Expr> exprs_;
};

template <class... T> std::string encode(const T &...values) {
  Encoder encoder;
  (encoder.write(values), ...);
  return std::move(encoder.bytes);
}

/// A `string_view` in the result points into the bytes.
template <class T> std::optional<T> decode(std::string_view bytes) {
  Decoder decoder(bytes);
  T value = decoder.next<T>();
  return decoder.hasEndedWell() ? std::optional(std::move(value)) : std::nullopt;
}

} // namespace cudalaunch
