// Clang drops a statement that names something undeclared. A launch in it is read from its tokens,
// and the variables that any other dropped statement names can no longer be trusted.
#include "lint/extract/Walker.h"

#include <clang/Basic/OperatorPrecedence.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace cudalaunch {

namespace tok = clang::tok;

namespace {

/// Reads the plain arithmetic that launch arguments mostly are. Anything else is unknown.
class TokenReader {
public:
  TokenReader(Walker &walker, const WrittenLaunch::Tokens &tokens)
      : walker_(walker), rest_(tokens) {}

  Expr number() {
    const std::optional<Expr> value = sum(clang::prec::Shift);
    return value && rest_.empty() ? *value : walker_.unknown(Type::I64);
  }

  Dim3 dim3() {
    const Expr one = Expr::constant(1, Type::U32);
    Dim3 result{one, one, one};
    const size_t size = rest_.size();
    const Dim3 unknown = walker_.dim3At(walker_.unknown(Type::Pointer));
    if (const clang::VarDecl *variable = rest_.size() == 1 ? variableAhead() : nullptr;
        variable && variable->getType().getNonReferenceType()->isRecordType())
      return walker_.dim3At(walker_.referentOf(*variable));
    if (nameAhead() == "dim3")
      take(tok::identifier);
    const bool isList = take(tok::l_brace) || (rest_.size() < size && take(tok::l_paren));
    size_t axis = 0;
    do {
      const std::optional<Expr> extent = sum(clang::prec::Shift);
      if (!extent)
        return unknown;
      result[axis++] = cast(*extent, Type::U32);
    } while (isList && axis < 3 && take(tok::comma));
    return (!isList || take(tok::r_paren) || take(tok::r_brace)) && rest_.empty() ? result
                                                                                  : unknown;
  }

private:
  bool take(tok::TokenKind kind) {
    const bool found = !rest_.empty() && rest_.front().is(kind);
    rest_ = rest_.drop_front(found ? 1 : 0);
    return found;
  }

  llvm::StringRef nameAhead() const {
    return !rest_.empty() && rest_.front().is(tok::identifier)
               ? rest_.front().getIdentifierInfo()->getName()
               : "";
  }

  const clang::VarDecl *variableAhead() const { return walker_.variableNamed(nameAhead()); }

  std::optional<Expr> variable() {
    const clang::VarDecl *variable = variableAhead();
    if (!variable || !take(tok::identifier))
      return std::nullopt;
    std::string path;
    while (take(tok::period)) {
      path += "." + nameAhead().str();
      take(tok::identifier);
    }
    for (const Scalar &scalar : walker_.layout.scalarsOf(variable->getType().getNonReferenceType()))
      if (scalar.path == path && scalar.type != Type::Float && scalar.type != Type::Pointer)
        return cast(walker_.read(advance(walker_.referentOf(*variable), scalar.offset), scalar.type,
                                 scalar.bytes),
                    Type::I64);
    return std::nullopt;
  }

  std::optional<Expr> primary() {
    if (take(tok::l_paren)) {
      const std::optional<Expr> inner = sum(clang::prec::Shift);
      return take(tok::r_paren) ? inner : std::nullopt;
    }
    if (rest_.empty() || rest_.front().isNot(tok::numeric_constant))
      return variable();
    const std::string spelling =
        walker_.program.file.sema.getPreprocessor().getSpelling(rest_.consume_front());
    int64_t value = 0;
    return llvm::to_integer(llvm::StringRef(spelling).rtrim("uUlL"), value)
               ? std::optional(Expr::constant(value))
               : std::nullopt;
  }

  std::optional<Expr> sum(int weakest) {
    static const std::map<tok::TokenKind, Op> kOperators{
        {tok::plus, Op::Add},          {tok::minus, Op::Sub},   {tok::star, Op::Mul},
        {tok::slash, Op::Div},         {tok::percent, Op::Rem}, {tok::lessless, Op::Shl},
        {tok::greatergreater, Op::Shr}};
    std::optional<Expr> left = primary();
    while (left && !rest_.empty() && kOperators.contains(rest_.front().getKind())) {
      const tok::TokenKind kind = rest_.front().getKind();
      const int strength = clang::getBinOpPrecedence(kind, true, true);
      if (strength < weakest)
        break;
      take(kind);
      const std::optional<Expr> right = sum(strength + 1);
      left = right ? std::optional(binary(kOperators.at(kind), *left, *right)) : std::nullopt;
    }
    return left;
  }

  Walker &walker_;
  llvm::ArrayRef<clang::Token> rest_;
};

} // namespace

const clang::VarDecl *Walker::variableNamed(llvm::StringRef name) const {
  if (name.empty())
    return nullptr;
  const auto isVisible = [&](const clang::VarDecl *variable) {
    const clang::DeclContext *owner = variable->getParentFunctionOrMethod();
    return owner && owner->Encloses(frames.back().function);
  };
  const std::vector<const clang::VarDecl *> locals = names_.lookup(name);
  for (const clang::VarDecl *variable : llvm::reverse(locals))
    if (isVisible(variable))
      return variable;
  for (const clang::DeclContext *scope = frames.back().function; scope; scope = scope->getParent())
    if (scope->isFileContext() || scope->isRecord())
      for (const clang::NamedDecl *found : scope->lookup(&program.context.Idents.get(name)))
        return llvm::dyn_cast<clang::VarDecl>(found);
  return nullptr;
}

void Walker::walkLostLaunch(const WrittenLaunch &written) {
  Launch launch;
  launch.kernel = program.kernelNamedBy(written);
  launch.grid = TokenReader(*this, written.configuration[0]).dim3();
  launch.block = TokenReader(*this, written.configuration[1]).dim3();
  launch.sharedBytes = written.configuration.size() > 2
                           ? TokenReader(*this, written.configuration[2]).number()
                           : Expr::constant(0);
  if (const WrittenLaunch::Tokens &block = written.configuration[1]; !block.empty())
    launch.blockRange =
        program.file.sources.locate({block.front().getLocation(), block.back().getLocation()});
  // A comma between template arguments splits one argument in two, and then no position is sure.
  const Function kernel = program.functionAt(launch.kernel);
  if (kernel && kernel->getNumParams() == written.arguments.size())
    for (const auto [index, tokens] : llvm::enumerate(written.arguments))
      if (kernel->getParamDecl(index)->getType()->isIntegerType())
        launch.arguments.emplace(slot(static_cast<int64_t>(index), 0),
                                 TokenReader(*this, tokens).number());
  if (launches)
    launches->add(std::move(launch), written);
}

void Walker::distrustNamed(const Program::Span &gap) {
  const clang::SourceManager &sources = program.context.getSourceManager();
  const llvm::StringRef buffer = sources.getBufferData(gap.file);
  clang::Lexer lexer(sources.getLocForStartOfFile(gap.file), program.context.getLangOpts(),
                     buffer.begin(), buffer.begin() + gap.begin, buffer.end());
  std::vector<clang::Token> tokens;
  for (clang::Token token;
       !lexer.LexFromRawLexer(token) && sources.getFileOffset(token.getLocation()) <= gap.end;)
    tokens.push_back(token);
  bool inLaunch = false;
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    inLaunch = tokens[i].is(tok::lesslessless) || (inLaunch && tokens[i].isNot(tok::semi));
    const clang::VarDecl *variable = tokens[i].is(tok::raw_identifier) && !inLaunch
                                         ? variableNamed(tokens[i].getRawIdentifier())
                                         : nullptr;
    const bool isOperand =
        clang::getBinOpPrecedence(tokens[i + 1].getKind(), true, true) > clang::prec::Assignment ||
        tokens[i + 1].isOneOf(tok::l_square, tok::r_square);
    if (variable && !variable->getType().isConstQualified() &&
        (!isOperand || tokens[i - 1].is(tok::greatergreater)))
      forget(referentOf(*variable), 0);
  }
}

void Walker::walkGap(const clang::CompoundStmt &block, clang::SourceLocation after,
                     clang::SourceLocation before, size_t &nextLost) {
  if (program.file.record.errorLocations.empty() || !state.live || after.isInvalid() ||
      before.isInvalid())
    return;
  const Program::Span last = program.spanOf(after);
  const Program::Span next = program.spanOf(before);
  if (last.file == next.file && program.hasErrorBetween(last.file, last.end, next.begin))
    distrustNamed({last.file, last.end, next.begin});
  const clang::SourceManager &sources = program.context.getSourceManager();
  const std::span<const WrittenLaunch *const> lost = program.lostIn(block);
  while (nextLost < lost.size() &&
         sources.isBeforeInTranslationUnit(lost[nextLost]->location, before))
    walkLostLaunch(*lost[nextLost++]);
}

} // namespace cudalaunch
