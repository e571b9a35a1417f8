#include "lint/extract/LibraryCalls.h"

namespace cudalaunch {
namespace {

/// The opcodes, registers and labels, without the statement's own operands.
std::vector<std::string> wordsOf(const clang::GCCAsmStmt &assembly,
                                 const clang::ASTContext &context) {
  llvm::SmallVector<clang::GCCAsmStmt::AsmStringPiece> pieces;
  if (unsigned offset = 0; assembly.AnalyzeAsmString(pieces, context, offset) != 0)
    return {};
  std::vector<std::string> words;
  for (const clang::GCCAsmStmt::AsmStringPiece &piece : pieces) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (piece.isString())
      llvm::SplitString(piece.getString(), parts, " \t\r\n,;:@!${}()[]");
    words.insert(words.end(), parts.begin(), parts.end());
  }
  return words;
}

} // namespace

void Walker::walkAssembly(const clang::GCCAsmStmt &assembly) {
  const std::vector<std::string> words = wordsOf(assembly, program.context);
  const auto meaningOfWord = [](llvm::StringRef word) {
    return findPtxMeaning(word.split('.').first);
  };
  const Arguments inputs = evalArguments(llvm::to_vector_of<const Ast *>(assembly.inputs()));

  // `mov.u32 %0, %%laneid;`
  const auto *query = words.size() == 2 && assembly.getNumOutputs() == 1 && onDevice &&
                              meaningAs<lib::Identity>(meaningOfWord(words[0]))
                          ? meaningAs<lib::GroupQuery>(meaningOfWord(words[1]))
                          : nullptr;
  if (!query)
    addGap(&assembly, "inline assembly",
           words.empty() || llvm::any_of(words, [&](llvm::StringRef word) {
             return meaningAs<lib::MayExit>(meaningOfWord(word));
           }));
  for (const Argument &input : inputs) {
    markEscaped(input.value);
    escape(input, Range::Reachable);
  }
  for (const Ast *output : assembly.outputs()) {
    const Expr address = eval(output);
    constexpr int64_t kLanes = 32;
    assign(address, output->getType(),
           query ? numberOf(*this, *query, kLanes) : unknown(output->getType()), output);
  }
}

} // namespace cudalaunch
