// Everything that is known about a source file once its AST is gone.
#pragma once

#include "lint/facts/Expr.h"
#include "lint/facts/Location.h"

#include <map>

namespace cudalaunch {

enum class Space : uint8_t { Global, Shared, Constant, Local, Unknown };
enum class AccessKind : uint8_t { Load, Store, Atomic };

/// Where in a kernel's control flow something happens.
struct Context {
  /// True for the threads that get here.
  Expr condition = Expr::boolean(true);
  /// The ids of the enclosing loops, outermost first.
  std::vector<int64_t> loops;
};

struct Access {
  Location location;
  /// The calls that lead here from the kernel, outermost first.
  std::vector<Location> calls;
  Space space = Space::Unknown;
  AccessKind kind = AccessKind::Load;
  Expr address;
  int bytes = 0;
  /// Bytes that one instruction moves: a float3 takes three instructions of 4.
  int width = 0;
  Context context;
};

struct Loop {
  int64_t id = 0;
  /// True for the threads that finish the iteration which the loop's Counter names.
  Expr continues;
};

struct Kernel {
  /// Tells it from its overloads and other instantiations, in any file.
  std::string key;
  std::string name;
  Location location;
  bool isExternal = false;
  /// What had to be assumed to instantiate it, such as "T = float".
  std::string assumption;
  /// Whether that includes a template argument which may be a size.
  bool assumesSize = false;
  std::vector<Access> accesses;
  std::vector<Loop> loops;
};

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
  /// Kernel templates that this file never instantiates.
  std::vector<Remark> uninstantiated;
  /// Code that was passed over because it is past a limit.
  std::vector<Remark> skipped;
};

/// Calls `visit` on each expression of the fact, so that it can be rewritten in place.
using ExprVisitor = std::function<void(Expr &)>;
void forEachExpr(Launch &launch, const ExprVisitor &visit);

/// The form in which workers hand facts over. Only the same build can read it.
std::string serialize(const FileFacts &facts);
std::optional<FileFacts> deserialize(std::string_view bytes);

} // namespace cudalaunch
