// The one table of library models. Outside this folder no code knows a library function by name.
#pragma once

#include "lint/library/Meaning.h"

#include <llvm/ADT/StringRef.h>
#include <span>

namespace cudalaunch {

struct Model {
  /// Qualified names without template arguments or inline namespaces, apart by spaces. A name may
  /// hold the wildcards `*`, `[abc]` and `{a,b}`.
  std::string_view names;
  Meaning meaning;
};

/// One file each.
std::span<const Model> builtInModels(), mathModels(), standardModels(), runtimeModels(),
    cooperativeGroupsModels(), cubModels(), torchModels(), ptxModels();

/// An exact name goes before a pattern, and an earlier pattern before a later one. A function of
/// `std` or `cuda::std`, or a `__builtin_`, without a row of its own is the global one of that
/// name. With no row, a call is opaque on the device, and on the host may do anything to what it is
/// handed.
const Meaning *findMeaning(llvm::StringRef name);

/// Of an opcode with its modifiers, or of a special register with its `%`.
const Meaning *findPtxMeaning(llvm::StringRef name);

/// Whether the body of the library function with this unqualified name is read, in place of a
/// model.
bool readsBodyOf(llvm::StringRef name);

/// Quick enough to ask of every token.
bool isLaunchFunction(llvm::StringRef name);

/// Whether the text of a stream argument names one of the default streams.
bool isDefaultStream(llvm::StringRef text);

template <class T> const T *meaningAs(const Meaning *meaning) { return std::get_if<T>(meaning); }

/// How a program asks for the most shared memory that a block can opt in to: the attribute's
/// number, and the member of cudaDeviceProp.
constexpr int64_t kSharedOptInAttribute = 97;
constexpr llvm::StringLiteral kSharedOptInProperty = "sharedMemPerBlockOptin";

/// The kind of a copy that the host does not wait for.
constexpr llvm::StringLiteral kCopyWithinDevice = "cudaMemcpyDeviceToDevice";

/// Whether it is the member of a launch's configuration that holds the stream.
inline bool isStreamMember(llvm::StringRef name) { return name == "stream" || name == "hStream"; }

/// The prelude renames a function whose name Clang keeps for itself.
inline std::string nameBeforePrelude(const std::string &name) {
  return name == "__syncthreads_all" ? "__syncthreads" : name;
}

/// For the macros of libraries that are known to be the same in every build, or known not to be.
std::optional<bool> macroVariesWithToolchain(llvm::StringRef name);

/// What the stand-in for PyTorch makes of a module's or a library's list of operators.
inline bool isBindingFunction(llvm::StringRef name) { return name.starts_with("__binding"); }
inline bool isTensorType(llvm::StringRef name) { return name == "at::Tensor"; }

/// The number of cudaFuncAttributeMaxDynamicSharedMemorySize.
constexpr int64_t kMaxDynamicSharedAttribute = 8;

/// Whether nvcc gives the macro another value for each compile target.
inline bool isArchitectureMacro(llvm::StringRef name) { return name.starts_with("__CUDA_ARCH"); }

} // namespace cudalaunch
