// `c[i] += ...` in a loop becomes a local that is stored once.
#include "lint/rewrite/Accumulators.h"
#include "lint/rewrite/Iterations.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

using Kind = SourceNode::Kind;

/// The compiler does the same where nothing else in the loop may touch the element.
bool staysInMemory(const Source &source, const Accumulator &accumulator, int loop) {
  return llvm::any_of(source.accessesWithin(loop), [&](const Access *other) {
    return rootOf(other->address) != rootOf(accumulator.accesses.front()->address) &&
           mayAlias(*accumulator.accesses.front(), *other);
  });
}

void keep(const Source &source, const Accumulator &accumulator, int loop, Rewrite &rewrite,
          Editor &editor) {
  if (source.loopAt(loop)->hasOtherExit && source.hasWithin(loop, Kind::Return))
    throw Refusal(llvm::formatv("the loop on line {0} may return", source.lineOf(loop)));
  const std::string name = accumulator.fold == Op::Add ? editor.freshName({"sum", "total"})
                                                       : editor.freshName({"value", "result"});
  const std::string declaration = accumulator.typeText + " " + name;
  redirect(source, accumulator, loop, name, editor);
  if (accumulator.initializer == kAbsent) {
    editor.addBefore(loop, {declaration + " = " + accumulator.text + ";"});
    rewrite.conditions.push_back(conditionFor(source, accumulator));
  } else if (const SourceNode &first = source[accumulator.initializer]; first.op == "=") {
    editor.replace(first.target, declaration);
  } else {
    editor.replace({first.target.begin, first.value.end},
                   llvm::formatv("{0} = {1} {2} {3}", declaration, accumulator.text,
                                 llvm::StringRef(first.op).drop_back(),
                                 asOperand(editor.textOf(first.value))));
  }
  editor.addAfter(loop, {accumulator.text + " = " + name + ";"});
}

} // namespace

void proposeRegister(const Source &source, std::vector<Rewrite> &rewrites) {
  Rewrite proposal{"keep-in-register", Rewrite::Remedy::Other, "a local variable for the element"};
  std::vector<std::pair<Accumulator, int>> chosen;
  std::vector<std::pair<std::vector<Location>, int64_t>> hoisted;
  // Outer loops come first.
  for (const int loop : source.within(0))
    for (Accumulator &accumulator : accumulatorsOf(source, loop)) {
      if (llvm::is_contained(proposal.places, accumulator.accesses.front()->location) ||
          !staysInMemory(source, accumulator, loop))
        continue;
      hoisted.emplace_back().second = source.loopAt(loop)->id;
      for (const Access *access : accumulator.accesses)
        hoisted.back().first.push_back(proposal.places.emplace_back(access->location));
      chosen.emplace_back(std::move(accumulator), loop);
    }
  if (chosen.empty())
    return;
  attempt(source, std::move(proposal), rewrites, [&](Rewrite &rewrite, Editor &editor) {
    rewrite.dependsOnLaunch = false;
    requireDistinctArrays(source, source.accessesWithin(0), rewrite);
    for (const auto &[accumulator, loop] : chosen)
      keep(source, accumulator, loop, rewrite, editor);
    rewrite.model = [hoisted](const ConcreteLaunch &launch) {
      Kernel kernel = launch.kernel;
      for (const auto &[places, loop] : hoisted)
        hoist(kernel, places, loop);
      return kernel;
    };
  });
}

} // namespace cudalaunch
