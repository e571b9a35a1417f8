#include "lint/rewrite/Rewrite.h"

#include "lint/rewrite/Editor.h"

namespace cudalaunch {

void attempt(const Source &source, Rewrite rewrite, std::vector<Rewrite> &rewrites,
             llvm::function_ref<void(Rewrite &, Editor &)> plan) {
  Editor editor(source);
  try {
    plan(rewrite, editor);
    rewrite.edits = editor.finish();
    rewrite.obstacle = editor.obstacle();
  } catch (const Refusal &refusal) {
    rewrite.refusal = refusal.what();
  }
  rewrites.push_back(std::move(rewrite));
}

std::vector<Rewrite> rewritesOf(const Kernel &kernel, const Launch &launch, const Shape &block) {
  const Source source(kernel, launch, block);
  std::vector<Rewrite> rewrites;
  for (Proposer *propose :
       {proposeWarpPerRow, proposeSplitLoop, proposeParallelLoop, proposeInterleaving,
        proposeIndexOrder, proposeAtomicReduction, proposeRegister})
    propose(source, rewrites);
  return rewrites;
}

} // namespace cudalaunch
