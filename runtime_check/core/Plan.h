// What the checker asks of the library inside the program: which launches, and what to try.
#pragma once

#include "runtime_check/core/Element.h"
#include "runtime_check/core/Geometry.h"

#include <span>
#include <vector>

namespace cudalaunch::check {

/// Names the file that holds the plan.
inline constexpr const char *kPlanVariable = "CUDALAUNCH_CHECK_PLAN";

enum class ParameterKind : uint8_t { Struct, Pointer, Integer, Float };

struct Parameter {
  std::string name;
  ParameterKind kind = ParameterKind::Struct;
  int bytes = 0;
  std::optional<double> value = {};
  /// For a pointer, what it points to; for a floating-point scalar, its own format.
  Element element = Element::Unknown;
  int elementBytes = 0;
  bool pointsToPointers = false;
  std::optional<int64_t> extentBytes = {};
  /// For a struct: its scalars, each with its offset.
  std::vector<Parameter> fields = {};
  int offset = 0;
};

/// The parameter itself, or else its fields.
template <class P> std::span<P> scalarsOf(P &parameter) {
  return parameter.fields.empty() ? std::span(&parameter, 1) : std::span(parameter.fields);
}

struct Edit {
  std::string file;
  int line = 0;
  size_t offset = 0, length = 0;
  std::string text;
  /// To tell whether the file has changed since, if the report has them.
  std::optional<int> column = {};
  std::optional<std::string> oldText = {};

  auto operator<=>(const Edit &) const = default;
};

/// A change that the linter proposes.
struct Candidate {
  std::string kind;
  /// For a rewrite, such as "warp-per-row".
  std::string transform = {};
  std::string description = {};
  Extents grid = {}, block = {};
  /// How many times as many blocks along x a rewrite needs as the running launch has.
  std::optional<double> gridFactor = {};
  /// Set for a block that the linter finds worth a trial, though the kernel is tied to its own.
  std::optional<int64_t> addedSharedBytes = {};
  bool reordersFloats = false;
  /// If the linter gives a range, its two ends.
  std::optional<double> predicted = {}, predictedAtMost = {};
  bool safe = false;
  std::string condition = {};
  /// Sorted, so that equal changes have equal edits.
  std::vector<Edit> edits = {};
  /// The file with the changed kernel's code, or else why there is none.
  std::string image = {}, problem = {};

  bool changesKernel() const { return kind != "block" && kind != "grid"; }
  bool keepsLaunch() const { return kind == "single-precision"; }
  /// Whether it changes what a thread computes, and not only which thread or address has a value.
  bool isRewrite() const { return kind == "rewrite" || keepsLaunch(); }
};

/// One configuration of a launch in the source.
struct Site {
  std::string file;
  int line = 0, column = 0;
  std::string kernel = {}, symbol = {}, kernelFile = {}, sourceHash = {};
  int kernelLine = 0;
  Extents grid = {}, block = {}, assumedBlock = {};
  std::optional<int64_t> sharedBytes = {};
  /// Why the block may not change; empty if it may.
  std::string tiedBy = {};
  std::array<bool, 3> gridFollowsBlock = {true, true, true};
  std::vector<Parameter> parameters = {};
  std::vector<std::string> missing = {};
  std::vector<Candidate> candidates = {};
  /// False for a kernel that nothing launches.
  bool launched = true;
  /// The others are in the plan so that their launches are not taken for a wanted site's.
  bool wanted = false;
  /// The unchanged kernel, compiled as the changed ones were, if the program was built elsewhere.
  std::string rebuiltImage = {};
};

struct Settings {
  bool sweep = false;
  /// Whether a sweep also tries the shapes between those of its heat map.
  bool sweepsEveryShape = false;
  std::vector<Dim3> blocks = {};
  bool coldCache = true;
  int maxReplays = 8;
  double budgetSeconds = 2;
  double timeoutSeconds = 20;
  double tolerance = 1e-4;
};

struct Plan {
  Settings settings;
  std::string journal;
  std::vector<Site> sites;
};

} // namespace cudalaunch::check
