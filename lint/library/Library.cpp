#include "lint/library/Library.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Regex.h>

namespace cudalaunch {
namespace {

class Index {
public:
  explicit Index(std::initializer_list<std::span<const Model>> tables) {
    constexpr size_t kMaxAlternatives = 256;
    for (const std::span<const Model> table : tables)
      for (const Model &model : table)
        for (const llvm::StringRef name : llvm::split(model.names, ' '))
          if (name.find_first_of("*[{") == llvm::StringRef::npos)
            exact_.try_emplace(name, &model.meaning);
          else
            patterns_.emplace_back(
                llvm::cantFail(llvm::GlobPattern::create(name, kMaxAlternatives)), &model.meaning);
  }

  const Meaning *find(llvm::StringRef name) const {
    if (const Meaning *meaning = exact_.lookup(name))
      return meaning;
    const auto found =
        llvm::find_if(patterns_, [&](const auto &row) { return row.first.match(name); });
    return found == patterns_.end() ? nullptr : found->second;
  }

private:
  llvm::StringMap<const Meaning *> exact_;
  std::vector<std::pair<llvm::GlobPattern, const Meaning *>> patterns_;
};

const Index &functions() {
  static const Index kFunctions({builtInModels(), mathModels(), standardModels(),
                                 cooperativeGroupsModels(), cubModels(), torchModels(),
                                 runtimeModels()});
  return kFunctions;
}

} // namespace

const Meaning *findMeaning(llvm::StringRef name) {
  const Meaning *own = functions().find(name);
  if (!own && name.consume_front("__builtin_"))
    return functions().find(name);
  name.consume_front("cuda::");
  if (!name.starts_with("std::"))
    return own;
  // The runtime's `cu*` must not hide these.
  const Meaning *standard = functions().find(name);
  return standard ? standard : functions().find(name.drop_front(llvm::StringRef("std::").size()));
}

const Meaning *findPtxMeaning(llvm::StringRef name) {
  static const Index kInstructions({ptxModels()});
  return kInstructions.find(name);
}

bool isLaunchFunction(llvm::StringRef name) {
  static const std::vector<std::string_view> kNames = [] {
    std::vector<std::string_view> names;
    for (const Model &model : runtimeModels())
      if (std::holds_alternative<lib::Launch>(model.meaning))
        llvm::append_range(names, llvm::split(model.names, ' '));
    return names;
  }();
  return name.starts_with("cu") && llvm::is_contained(kNames, std::string_view(name));
}

std::optional<bool> macroVariesWithToolchain(llvm::StringRef name) {
  static const llvm::Regex kVarying(
      "^(NV_(IF_|DISPATCH_TARGET|PROVIDES_|IS_)|_*W?CHAR_(M|UNSIGNED)|CUB_PTX_ARCH)");
  static const llvm::Regex kFixed("^(U?(INT[0-9]*|INTPTR|SHRT|LONG|LLONG)_M(IN|AX)|[SU]CHAR_M(IN|"
                                  "AX)|SIZE_MAX|CHAR_BIT|RAND_MAX|EXIT_.*|"
                                  "(FLT|DBL)_.*|M_.*|NULL|true|false|__LINE__|C10_.*|cuda[A-Z].*|"
                                  "CUDART_[A-Z0-9_]*_F|CUDART_(PI|INF|NAN).*)$");
  if (kVarying.match(name))
    return true;
  return kFixed.match(name) ? std::optional(false) : std::nullopt;
}

bool isDefaultStream(llvm::StringRef text) {
  return llvm::is_contained({"", "0", "cudaStreamPerThread", "cudaStreamLegacy"}, text);
}

} // namespace cudalaunch
