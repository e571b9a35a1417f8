// The one place where the encoding of the facts is compiled.
#include "lint/facts/Encoding.h"
#include "lint/facts/Facts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>

namespace cudalaunch {
namespace {

namespace zstd = llvm::compression::zstd;

/// Most of the facts are what the kernels do, which joining files has no need of.
struct Parts {
  std::string_view inPart;
  std::vector<std::string_view> kernels;
};

// A run holds the facts of all files at once, and a template's instances are much alike.
template <class T> std::string pack(const T &value) {
  const std::string plain = encode(value);
  llvm::SmallVector<uint8_t> small;
  zstd::compress(llvm::arrayRefFromStringRef(plain), small, zstd::BestSpeedCompression);
  return encode(plain.size(), llvm::toStringRef(small));
}

template <class T> std::optional<T> unpack(std::string_view bytes) {
  const auto small = decode<std::pair<size_t, std::string_view>>(bytes);
  llvm::SmallVector<uint8_t> plain;
  if (!small || llvm::errorToBool(zstd::decompress(llvm::arrayRefFromStringRef(small->second),
                                                   plain, small->first)))
    return std::nullopt;
  return decode<T>(llvm::toStringRef(plain));
}

void dropBody(Kernel &kernel) {
  keepAccesses(kernel);
  kernel.work.clear();
  kernel.fetches.clear();
  kernel.loops.clear();
  kernel.axisLetters.clear();
  kernel.promotions.clear();
  kernel.outline.reset();
  std::set<FileName> files;
  for (Operation &access : std::exchange(kernel.operations, {}))
    if (files.insert(pointOf(access).location.file).second)
      kernel.operations.push_back(std::move(access));
  forEachExpr(kernel, [](Expr &value) { value = Expr(); });
}

} // namespace

std::string serialize(FileFacts facts) {
  std::vector<std::string> kernels;
  for (size_t first = 0; first < facts.kernels.size(); first += kKernelsPerGroup)
    kernels.push_back(
        pack(llvm::ArrayRef(facts.kernels).drop_front(first).take_front(kKernelsPerGroup)));
  llvm::for_each(facts.kernels, dropBody);
  return encode(pack(facts), kernels);
}

std::optional<FileFacts> deserializeInPart(std::string_view bytes) {
  return unpack<FileFacts>(decode<Parts>(bytes).value_or(Parts()).inPart);
}

std::optional<std::vector<Kernel>> deserializeKernels(std::string_view bytes, size_t group) {
  const Parts parts = decode<Parts>(bytes).value_or(Parts());
  return group < parts.kernels.size() ? unpack<std::vector<Kernel>>(parts.kernels[group])
                                      : std::nullopt;
}

std::optional<FileFacts> deserialize(std::string_view bytes) {
  std::optional<FileFacts> facts = deserializeInPart(bytes);
  const size_t count = facts ? std::exchange(facts->kernels, {}).size() : 0;
  for (size_t group = 0; facts && group * kKernelsPerGroup < count; ++group) {
    std::optional<std::vector<Kernel>> kernels = deserializeKernels(bytes, group);
    if (!kernels)
      return std::nullopt;
    std::ranges::move(*kernels, std::back_inserter(facts->kernels));
  }
  return facts;
}

} // namespace cudalaunch
