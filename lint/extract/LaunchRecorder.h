// Writes down what a walk over host code finds: its launches, and the calls that leave the file.
#pragma once

#include "lint/extract/Cursor.h"
#include "lint/extract/HostMemory.h"
#include "lint/extract/Tensors.h"
#include "lint/facts/Polynomial.h"

namespace cudalaunch {

class Substitution;
class Walker;
struct CallSite;

/// Which functions and launch sites the host walks have reached so far.
struct Coverage {
  llvm::DenseSet<Function> functions;
  llvm::DenseSet<uint64_t> sites;
  /// The sites that turned out to add another kind of node to a graph.
  llvm::DenseSet<uint64_t> otherNodes;
};

class LaunchRecorder {
public:
  LaunchRecorder(Walker &walker, FileFacts &facts, Coverage &coverage)
      : tensors(walker), hostMemory(walker), w_(walker), facts_(facts), coverage_(coverage),
        firstLaunch_(facts.launches.size()) {}

  Tensors tensors;
  HostMemory hostMemory;

  Expr evalLaunch(const clang::CallExpr &call, const WrittenLaunch &written);
  void add(Launch launch, const WrittenLaunch &written);

  // Of calls that the walk does not enter.
  void noteCall(const CallSite &call);
  void noteResult(const CallSite &call, const Expr &result);
  void noteUnknownCall() { followsUnknownCall_ = true; }
  void noteAllocation(const Expr &pointer, const Expr &bytes, const clang::Expr &size);
  /// An opt-in to dynamic shared memory. Without a kernel, no limit is known any more.
  void setSharedLimit(Function kernel, const Expr &bytes);

  // Constants fold, so a grid's value alone does not tell what it was computed from.
  void noteArithmetic(const clang::BinaryOperator &operation, const Expr &a, const Expr &b,
                      const Expr &result);
  /// `rounded` is the ceiling of `quotient`, or one more than it.
  void noteRoundingUp(const clang::Expr &quotient, const Expr &rounded);

  // SuspiciousConfigs.cpp: launch configurations that do not mean what they seem to.
  void noteComma(const Expr &address, const clang::CXXConstructExpr &construction);
  /// Gives a static local that is set from the first call's arguments values of its own.
  void noteFrozen(const clang::VarDecl &variable);

  /// How many facts there were at some moment.
  struct Mark {
    size_t launches = 0, calls = 0;
  };
  Mark mark() const { return {facts_.launches.size(), facts_.calls.size()}; }
  void rollBack(const Mark &mark);
  /// Puts what was recorded since the mark into the loop.
  void endLoop(const Mark &mark, const Loop &loop, Substitution &substitution);

  void finish();

private:
  using Ast = clang::Expr;
  Dim3 dim3Of(const Ast *expression);
  std::map<int64_t, Expr> slotsOf(const Arguments &arguments);
  // LaunchApi.cpp
  /// False if the call launches no kernel.
  bool readApiLaunch(const clang::CallExpr &call, const lib::Launch &model, Launch &launch);
  void readArgumentList(const Expr &list, Launch &launch);
  void readAttributes(const Expr &configuration, Launch &launch);
  void applyKernelAttributes(Launch &launch) const;

  void noteProperties(const Expr &pointer, clang::QualType type);
  void noteQuotient(const clang::BinaryOperator &division, const Expr &dividend,
                    const Expr &divisor);
  /// What a condition of the path tells. Every later launch and call asks about it again.
  struct PathCondition {
    /// Each with whether it depends on what the device says of itself.
    std::vector<std::pair<Expr, bool>> terms;
    std::vector<uint64_t> symbols;
    std::vector<int64_t> sizesAskedAbout;
    bool asksDevice = false, isDispatchedByLibrary = false;
  };
  const PathCondition &describe(const Expr &condition);
  /// The conditions that bear on what is launched. Most of a host path is error checks.
  std::vector<Expr> pathOf(Launch &launch);
  void addChecks(Launch &launch);
  void noteRetries(const Launch &retry);
  void forgetWhatKernelsWrite(const Launch &launch);
  std::vector<SuspiciousConfig> suspicionsOf(const Launch &launch) const;

  Walker &w_;
  FileFacts &facts_;
  Coverage &coverage_;
  size_t firstLaunch_;
  /// Each with the value that carries it.
  std::vector<std::pair<Expr, SuspiciousConfig>> suspicions_;
  /// What the first call gave to each scalar of a static local.
  std::map<Expr, Expr> firstValues_;
  struct RoundedUp {
    Polynomial quotient, divisor;
    Expr count;
  };
  std::vector<RoundedUp> roundedUp_;
  /// The constant quotients, each with its divisor.
  std::set<std::pair<int64_t, int64_t>> quotients_;
  /// The blocks and threads of each product or remainder that may be about a grid's last items.
  std::set<std::pair<Expr, Expr>> remainders_;
  std::map<Expr, std::pair<Expr, Excerpt>> allocations_;
  /// The dividend and divisor of each integer division.
  std::vector<std::pair<Expr, Expr>> divisions_;
  /// Where each kernel's limit lies, in an object that follows the paths like any variable.
  std::map<Function, Expr> sharedLimits_;
  /// The constant arguments of the call that gave each unknown.
  std::multimap<Expr, int64_t> askedAbout_;
  /// What deterministic library functions have returned to a function that has a caller, and the
  /// bits of addresses.
  std::set<Expr> libraryAnswers_;
  /// The launch that each call of `cudaGetLastError` came after.
  std::map<Expr, size_t> statuses_;
  /// What kernels have been handed so far.
  std::set<Expr> sharedWithKernels_;
  llvm::DenseMap<uint64_t, PathCondition> conditions_;
  bool followsUnknownCall_ = false;
};

} // namespace cudalaunch
