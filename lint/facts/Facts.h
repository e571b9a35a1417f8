// Everything that is known about a source file once its AST is gone.
#pragma once

#include "lint/facts/HostFunction.h"
#include "lint/facts/Kernel.h"
#include "lint/facts/LaunchSyntax.h"

#include <map>

namespace cudalaunch {

/// A part of a launch's configuration that does not hold what its author meant.
struct SuspiciousConfig {
  enum class Kind : uint8_t {
    /// A dim3 made from `(a, b)`.
    Comma,
    /// A static local that keeps what the first call computed.
    Frozen,
    /// A value that differs once `__CUDA_ARCH__` is defined.
    Architecture,
    /// The block is a count divided by the grid, as a grid usually is.
    Swapped,
  };
  Kind kind = Kind::Comma;
  /// "grid", "block" or "shared size".
  std::string part = {};
  Location location = {};
  /// The variable's name, or the value that was meant.
  std::string text = {};
  /// For Comma: the parentheses, where they can be edited.
  Excerpt source = {};
};

/// The name of the unknown that says whether a try block throws.
constexpr const char *kThrows = "throws";

/// One way in which the code reaches a launch site.
struct Launch {
  /// The site's id.
  uint64_t site = 0;
  Location blockRange;
  /// The host calls that lead here, outermost first.
  std::vector<Location> calls;
  /// The key of the function whose parameters are this launch's Inputs.
  std::string entry;
  /// Functions, perhaps under Selects.
  Expr kernel;
  Dim3 grid;
  Dim3 block;
  Expr sharedBytes;
  /// By slot.
  std::map<int64_t, Expr> arguments;
  /// What holds on the way here.
  std::vector<Expr> path;
  /// The enclosing host loops.
  std::vector<Loop> loops;
  /// The hash of the key of the function that it is written in.
  uint64_t owner = 0;
  std::vector<SuspiciousConfig> suspicions;
  /// Whether it is cooperative, or has attributes that may make it so or set a cluster.
  bool isCooperativeOrClustered = false;
  /// Whether it is known to be cooperative, and the cluster where the code shows one.
  bool isCooperative = false;
  Extents cluster = {};
  /// Whether the values that the code shows lead past it, so that it never runs with them.
  bool isUnreached = false;
  /// Whether its file holds `main`, and nothing calls the function that leads here.
  bool isUncalled = false;
  /// Whether the way here starts in `main`.
  bool isFromMain = false;
  /// By axis: the number of items that the grid was rounded up from.
  std::map<int64_t, Expr> counts;
  /// By axis: the number that was divided by the block, and not rounded up.
  std::map<int64_t, Expr> dividends;
  /// By slot: the size in bytes of the allocation that a pointer argument lies in.
  std::map<int64_t, Expr> allocations;
  /// By slot: where that size is written. Without text if it cannot be edited.
  std::map<int64_t, Excerpt> allocationSizes;
  /// By slot: the pageable host memory that a pointer argument lies in.
  std::map<int64_t, Remark> hostPointers;
  /// The most dynamic shared memory that the last opt-in on the way here allows the kernel.
  Expr sharedLimit;
  /// The sizes that the code holds against a limit which it does not show, on the way here.
  std::set<int64_t> checkedSizes;
  /// Whether the way here depends on what the device says of itself.
  bool asksDevice = false;
  /// If all that it asks is whether a block can opt in to so much shared memory: that much.
  int64_t leastSharedLimit = 0;
  /// Whether the way here tests the bits of a pointer, or what a library makes of a caller's
  /// values.
  bool isDispatchedByLibrary = false;
  /// Whether the way here is a dispatch's case for tensors of doubles.
  bool isForDoubleTensors = false;
  /// Whether a function whose definition is not available ran before it.
  bool followsUnknownCall = false;
  /// By axis: whether the host works out what is left over when the grid is rounded down.
  std::array<bool, 3> hasRemainderCode = {};
};

/// A launch as written: a `<<<` or a call of the launch API among the active tokens.
struct Site {
  uint64_t id = 0;
  Location location;
  /// Why no launch of it was extracted, should that be so.
  std::string obstacle;
};

/// A call of a function that another file defines, which may hand a block size to a launcher.
struct Call {
  std::string callee;
  Location location;
  /// The key of the function whose parameters are the Inputs in the arguments.
  std::string entry;
  std::map<int64_t, Expr> arguments;
  /// As in Launch.
  std::vector<Expr> path = {};
  std::set<int64_t> checkedSizes = {};
  bool asksDevice = false;
  std::map<int64_t, Remark> hostPointers = {};
};

struct FileFacts {
  std::string path;
  /// The user's files that took part, this one included.
  std::vector<std::string> includes;
  std::vector<std::string> missingHeaders;
  /// The first few compiler errors, and how many there were.
  std::vector<Remark> errors;
  int errorCount = 0;
  std::vector<Site> sites;
  std::vector<Kernel> kernels;
  std::vector<Launch> launches;
  std::vector<Call> calls;
  std::vector<LaunchSyntax> syntaxes;
  std::vector<HostFunction> functions;
  std::vector<SharedOptIn> optIns;
  /// Kernel templates that this file never instantiates.
  std::vector<Remark> uninstantiated;
  /// Code that was passed over because it is past a limit.
  std::vector<Remark> skipped;
  /// Whether no other file can call its functions.
  bool isWholeProgram = false;
  /// How many of its variables and static functions nothing reads or calls.
  int unusedCount = 0;
  /// Whether it reads or sets the parameters of a graph's kernel node, which a launch may have
  /// made.
  bool accessesKernelNodes = false;
};

void forEachExpr(Launch &launch, const ExprVisitor &visit);

/// The form in which workers hand facts over. Only the same build can read it.
std::string serialize(FileFacts facts);
std::optional<FileFacts> deserialize(std::string_view bytes);
/// Of what a kernel does, this gives one access for each file that holds any, which tells where it
/// is written.
std::optional<FileFacts> deserializeInPart(std::string_view bytes);
/// The whole kernels are packed in groups, in their order.
constexpr size_t kKernelsPerGroup = 16;
std::optional<std::vector<Kernel>> deserializeKernels(std::string_view bytes, size_t group);

/// The constant, if the condition says that it is under a limit which the code does not show.
/// What the kernel is handed is the size of its work, and no limit.
std::optional<int64_t> sizeCheckedBy(const Expr &condition, const Launch &launch);

} // namespace cudalaunch
