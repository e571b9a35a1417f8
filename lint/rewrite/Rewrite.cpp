#include "lint/rewrite/Rewrite.h"

#include "lint/rewrite/Editor.h"
#include "lint/rewrite/ReduceAtomics.h"

namespace cudalaunch {
namespace {

Rewrite planned(const Source &source, Rewrite rewrite,
                llvm::function_ref<void(Rewrite &, Editor &)> plan) {
  Editor editor(source);
  try {
    plan(rewrite, editor);
    rewrite.edits = editor.finish();
    rewrite.obstacle = editor.obstacle();
  } catch (const Refusal &refusal) {
    rewrite.refusal = refusal.what();
  }
  return rewrite;
}

} // namespace

void Rewrite::extendModel(std::function<void(Kernel &, const ConcreteLaunch &)> change) {
  model = [earlier = std::move(model), change = std::move(change)](const ConcreteLaunch &launch) {
    Kernel kernel = earlier ? earlier(launch) : launch.kernel;
    change(kernel, launch);
    return kernel;
  };
}

void attempt(const Source &source, Rewrite rewrite, std::vector<Rewrite> &rewrites,
             llvm::function_ref<void(Rewrite &, Editor &)> plan) {
  if (!source.wanted.empty() && !source.wanted.starts_with(rewrite.description))
    return;
  if (!rewrites.emplace_back(planned(source, rewrite, plan)).refusal.empty() ||
      rewrite.remedy != Rewrite::Remedy::Coalescing || reducibleAtomics(source).empty())
    return;
  rewrite.description += ", with one atomic for each block";
  rewrites.push_back(planned(source, std::move(rewrite), [&](Rewrite &both, Editor &editor) {
    plan(both, editor);
    reduceAtomics(source, both, editor);
  }));
}

std::vector<Rewrite> rewritesOf(const Kernel &kernel, const Launch &launch, const Shape &block,
                                llvm::StringRef wanted) {
  Source source(kernel, launch, block);
  source.wanted = wanted;
  std::vector<Rewrite> rewrites;
  for (Proposer *propose :
       {proposeWarpPerRow, proposeSplitLoop, proposeParallelLoop, proposeInterleaving,
        proposeIndexOrder, proposeAtomicReduction, proposeRegister})
    propose(source, rewrites);
  return rewrites;
}

} // namespace cudalaunch
