#include "lint/parse/Parse.h"

#include "lint/parse/Compiler.h"
#include "lint/parse/Preamble.h"
#include "lint/parse/Precompiler.h"

#include <llvm/ADT/SetOperations.h>

namespace cudalaunch {
namespace {

llvm::Error compileAndTrace(const Compilation &compilation,
                            llvm::function_ref<void(const ParsedFile &)> use) {
  Tracer tracer;
  llvm::Error error = compile(compilation, tracer, use);
  if (std::vector<Trace> *traces = compilation.options.traces) {
    for (const ChainedPch &pch : compilation.pchs)
      traces->push_back(*pch.trace);
    traces->push_back(tracer.trace());
  }
  return error;
}

} // namespace

llvm::Error parse(const std::string &file, const ParseOptions &options, Side side,
                  llvm::function_ref<void(const ParsedFile &)> use) {
  for (Preamble *preamble : options.preambles)
    if (preamble->serves(file, options, side))
      return preamble->finish(options, use);

  if (Compilation hoisting{file, options, side};
      options.precompiler && options.precompiler->addHoistedPchs(hoisting)) {
    bool holds = false;
    llvm::Error error = compileAndTrace(hoisting, [&](const ParsedFile &parsed) {
      holds = !parsed.record.dependsOnOrder &&
              llvm::set_is_subset(hoisting.hoisted, parsed.record.libraries);
      if (holds)
        use(parsed);
    });
    if (error || holds)
      return error;
  }
  Compilation compilation{file, options, side};
  if (options.precompiler)
    options.precompiler->addPchs(compilation);
  return compileAndTrace(compilation, use);
}

} // namespace cudalaunch
