#include "runtime_check/core/Reordering.h"

#include <algorithm>
#include <cmath>

namespace cudalaunch::check {
namespace {

/// A trial must be this many times nearer to the result than the memory was before the launch.
constexpr double kNearer = 2;

struct FloatFormat {
  double bytes, unitRoundoff;
};

FloatFormat formatOf(Element element) {
  switch (element) {
  case Element::Half:
    return {2, 0x1p-11};
  case Element::BFloat16:
    return {2, 0x1p-8};
  case Element::Double:
    return {8, 0x1p-53};
  default:
    return {4, 0x1p-24};
  }
}

double roundingOf(const Effect &effect, double inputs) {
  const auto [bytes, unitRoundoff] = formatOf(effect.element);
  const double outputs = std::ceil(double(effect.change.bytes) / bytes);
  const double terms = outputs > 0 ? inputs / outputs : 1;
  // Each addition of a serial sum rounds a partial sum, which is half the total on average. With
  // like terms all of them round the same way, so the error grows with n, and not with its root.
  const double serialSum = std::min(kMostRounding, terms * unitRoundoff / 2);
  // Even an exact sum may be stored as the next value of a narrow type.
  return std::max(serialSum, 4 * unitRoundoff);
}

/// Why a difference that is within the tolerance may still be more than rounding.
std::string doubtAbout(const Difference &difference, const Effect &effect,
                       const std::string &name) {
  if (difference.bytes == 0)
    return "";
  // Read as floats, two large integers or two doubles can seem close when they are not.
  if (effect.element == Element::Unknown && effect.ownAllowance == 0)
    return name + " has other bits, and is not known to hold floating-point values";
  if (effect.change.bytes > 0 && kNearer * difference.error > effect.change.error)
    return "the launch changes " + name + " by no more than rounding does";
  return "";
}

} // namespace

std::vector<double> reorderingAllowances(const std::vector<Effect> &effects, double threads,
                                         double tolerance) {
  // The terms come from an argument's buffer, or one from each thread. Other buffers have no type.
  double inputs = threads;
  for (const Effect &effect : effects)
    if (effect.element != Element::Unknown)
      inputs = std::max(inputs, double(effect.bytes) / formatOf(effect.element).bytes);

  std::vector<double> allowed(effects.size());
  std::ranges::transform(effects, allowed.begin(), [&](const Effect &effect) {
    return effect.element != Element::Integer
               ? std::max({effect.ownAllowance, tolerance, roundingOf(effect, inputs)})
               : effect.ownAllowance;
  });
  return allowed;
}

void judgeReorderedOutput(Trial &trial, const std::vector<Difference> &differences,
                          const std::vector<Effect> &effects, const std::vector<double> &allowed,
                          const std::vector<std::string> &names) {
  judgeOutput(trial, differences, allowed, names);
  for (size_t i = 0; i < effects.size() && trial.output == Output::WithinTolerance; ++i)
    if (std::string doubt = doubtAbout(differences[i], effects[i], names[i]); !doubt.empty()) {
      trial.output = Output::Unverified;
      trial.detail = std::move(doubt);
      trial.tolerance.reset();
    }
}

} // namespace cudalaunch::check
