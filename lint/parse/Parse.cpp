#include "lint/parse/Parse.h"

#include "lint/parse/Compiler.h"
#include "lint/parse/Preamble.h"
#include "lint/parse/Precompiler.h"

namespace cudalaunch {

llvm::Error parse(const std::string &file, const ParseOptions &options, Side side,
                  llvm::function_ref<void(const ParsedFile &)> use) {
  for (Preamble *preamble : options.preambles)
    if (preamble->serves(file, options, side))
      return preamble->finish(options, use);

  Compilation compilation{file, options, side};
  if (options.precompiler)
    options.precompiler->addPchs(compilation);
  Tracer tracer;
  llvm::Error error = compile(compilation, tracer, use);
  if (options.traces) {
    for (const ChainedPch &pch : compilation.pchs)
      options.traces->push_back(*pch.trace);
    options.traces->push_back(tracer.trace());
  }
  return error;
}

} // namespace cudalaunch
