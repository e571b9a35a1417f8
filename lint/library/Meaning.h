// What a library function can mean. The extractor turns a meaning into facts.
#pragma once

#include "lint/facts/HostFunction.h"
#include "lint/facts/Operation.h"

namespace cudalaunch {

namespace lib {

/// Reads its arguments and writes only through those that are not const.
struct Pure {
  /// Roughly what nvcc emits for it.
  double instructions = 4;
  bool addsLastArgument = false;
};
/// Pure, and on integers, or on the host, the operation itself.
struct Arithmetic {
  Op op;
  double instructions = 1;
};
/// The same, for what takes several operations.
struct Formula {
  enum class Kind : uint8_t { Round, Abs, CeilDiv, MulHigh } kind;
  double instructions = 4;
};
/// Pure, and reads a texel. The texture comes first, and then so many coordinates.
struct TextureFetch {
  int coordinates;
};
/// Gives its first argument back.
struct Identity {};
/// Its arguments are the scalars of its result.
struct MakeVector {};
/// The program is undefined unless its argument holds.
struct Assume {};

// Each takes the address first.
struct Load {};
struct Store {};
struct CopyBytes {};
struct Atomic {
  AtomicOp op;
  Scope scope = Scope::Device;
};

struct Barrier {
  Scope scope;
  bool takesMask = false;
};
struct Fence {
  Scope scope;
};
/// After the mask, a shuffle takes the value, the lane and the width.
struct WarpOp {
  op::WarpOp::Kind kind;
  bool takesMask = true;
};
struct Collective {
  Scope scope;
};
struct Effect {
  op::Effect::Kind kind;
  bool isUncounted = false;
};
/// A function of the built-in indices. For Scope::Warp the group is a tile, whose size is its
/// type's first template argument.
struct GroupQuery {
  enum class Kind : uint8_t {
    ThreadRank,
    Threads,
    GroupRank,
    Groups,
    ThreadIndex,
    BlockIndex,
    BlockExtents,
    GridExtents
  };
  Scope group;
  Kind kind;
};
/// `cp.async`: from global to shared memory, without a register in between.
struct AsyncCopy {};
/// `memcpy_async` by a group, which is its first argument.
struct GroupCopy {};
/// `ldmatrix` and `stmatrix`: eight lanes name the rows of each matrix.
struct MatrixRows {
  AccessKind kind;
};
/// `wmma`: a warp moves one fragment.
struct Fragment {
  AccessKind kind;
};
/// CUB: a block or a warp moves a tile, in the arrangement that its type names.
struct Tile {
  AccessKind kind;
  Scope group;
};
/// PTX's `setp`, `selp` and `mad`.
struct Compare {};
struct Choose {};
struct MultiplyAdd {};
/// A special register that is one of the built-in indices or extents.
struct BuiltIn {
  Op op;
};
/// A PTX instruction after which the thread may not go on.
struct MayExit {};
/// Known not to be modelled, though a pattern would match it.
struct Unmodelled {};

/// What the rules about host code see of a call.
struct HostCall {
  static constexpr int kNone = -2, kLast = -1;
  HostEvent::Kind kind;
  /// The argument that is its stream, or that receives the time.
  int argument = kNone;
};
/// Reads a clock behind a virtual call. Its source is among the user's files.
struct Stopwatch {};
/// A runtime call that neither waits for the GPU nor queues work on a stream.
struct NoWait {};
/// Sets the pointer that its first argument points to.
struct Allocation {
  /// The argument that is the size in bytes, if one is.
  std::optional<unsigned> bytes;
};
/// Returns memory that nothing else points to.
struct HostAllocation {};
/// Leads to the elements of a container, which are in host memory under its default allocator.
struct HostElements {};
/// Maps host memory for the device, or asks whether it is mapped.
struct HostRegistration {
  unsigned pointer = 0;
};
/// Tells of the device's limits, through its pointer arguments or its result.
struct DeviceQuery {};
/// Sets an attribute of a kernel. The numbers are those of its arguments.
struct KernelAttribute {
  unsigned kernel, attribute, value;
};
/// Reads or sets the grid, the block or the arguments of a kernel node of a graph.
struct KernelNodeAccess {};
struct Launch {
  enum class Form : uint8_t {
    /// The kernel, two dim3s, the arguments as `void **`, the shared size and the stream.
    Runtime,
    /// The kernel, six extents, the shared size, the stream and the arguments.
    Driver,
    /// A cudaLaunchConfig_t or CUlaunchConfig, the kernel, and the arguments as they are or as a
    /// list.
    Config,
    ConfigAndList,
    /// Last come the parameters of a kernel node, or of a node of any kind.
    KernelNode,
    Node,
  };
  Form form;
  bool isCooperative = false;
};
/// Sets the handle that its first argument points to from the kernel that is its second.
struct KernelHandle {};
/// Returns a tensor whose sizes are its first argument's: a list, or another tensor.
struct TensorFactory {};
/// One size of a tensor, or without an argument their product.
struct TensorSize {};
struct TensorType {};

} // namespace lib

using Meaning =
    std::variant<lib::Pure, lib::Arithmetic, lib::Formula, lib::Identity, lib::MakeVector,
                 lib::Assume, lib::Load, lib::Store, lib::CopyBytes, lib::Atomic, lib::Barrier,
                 lib::Fence, lib::WarpOp, lib::Collective, lib::Effect, lib::GroupQuery,
                 lib::MayExit, lib::Unmodelled, lib::HostCall, lib::Stopwatch, lib::NoWait,
                 lib::Allocation, lib::HostAllocation, lib::HostElements, lib::HostRegistration,
                 lib::GroupCopy, lib::DeviceQuery, lib::KernelAttribute, lib::KernelNodeAccess,
                 lib::Launch, lib::KernelHandle, lib::TensorFactory, lib::TensorSize,
                 lib::TensorType, lib::AsyncCopy, lib::MatrixRows, lib::Fragment, lib::Tile,
                 lib::Compare, lib::Choose, lib::MultiplyAdd, lib::BuiltIn, lib::TextureFetch>;

} // namespace cudalaunch
