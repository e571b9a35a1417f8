// How a launch's grid and block are written: what a fix may edit, and what follows from each edit.
#pragma once

#include "lint/facts/Expr.h"
#include "lint/facts/Location.h"

#include <map>

namespace cudalaunch {

/// A number, or the name of one, that only this launch's grid and block depend on.
struct EditableConstant {
  /// Stands for it in the LaunchSyntax's expressions.
  Expr symbol;
  int64_t value = 0;
  Excerpt use = {};
  /// For a name: its value's text, if nothing but this launch's constants uses the name.
  Excerpt definition = {};
  /// Whether its type is a floating-point one.
  bool isReal = false;
};

/// The expression that gives one extent. An excerpt without text cannot be edited.
struct AxisText {
  Excerpt whole = {};
  /// Whether it stands between <<< and >>>, where the kernel's arguments mean the same.
  bool isInline = false;
  /// Whether it is an argument of the dim3's constructor.
  bool isArgument = false;
  /// The operands, if it is an integer quotient, be it inside `ceil`.
  Excerpt dividend = {}, divisor = {};
};

struct LaunchSyntax {
  /// As in Launch.
  uint64_t site = 0, owner = 0;
  /// In terms of the constants and of the owner's parameters, so they hold for every caller.
  Dim3 grid = {}, block = {};
  std::map<int64_t, Expr> arguments = {};
  std::vector<EditableConstant> constants = {};
  Expr kernel = {};
  /// What may make it another launch in another build.
  std::optional<Remark> buildDependence = {};
  /// Whether its grid is computed in single precision.
  bool usesFloat = false;

  /// Between `<<<` and `>>>`, and the integers between the parentheses.
  std::vector<Excerpt> configurationTexts = {}, argumentTexts = {};
  /// What the first two of the former are. Other is such as a `double`, or a macro that needs
  /// parentheses.
  enum class Form : uint8_t { Integer, Dim3, Other };
  std::array<Form, 2> forms = {};
  std::array<AxisText, 3> gridTexts = {}, blockTexts = {};
  /// The shared size, followed through a variable that only this launch uses.
  Excerpt sharedText = {};
  /// The `x` or `y` wherever one of the launch's own dim3 variables is read.
  std::vector<Excerpt> axisLetters = {};
  Expr sharedBytes = {};
};

} // namespace cudalaunch
