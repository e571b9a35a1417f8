#include "lint/extract/Walker.h"

#include <clang/AST/TypeLoc.h>
#include <llvm/ADT/StringSwitch.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;
using Kind = Event::Kind;

bool cooperates(Function callee, llvm::StringRef name) {
  const auto startsName = [&](llvm::StringRef prefix) { return name.starts_with(prefix); };
  const auto holdsCallee = [&](llvm::StringRef space) { return isInNamespace(*callee, space); };
  if (name == "this_grid" || name == "this_thread_block")
    return false;
  return llvm::any_of(std::array{"__sync", "__shfl", "__ballot", "__any", "__all", "__activemask",
                                 "__match", "__reduce", "__uni", "__pipeline", "__mbarrier",
                                 "__nvvm"},
                      startsName) ||
         llvm::any_of(std::array{"cooperative_groups", "cub", "nvcuda"}, holdsCallee) ||
         (holdsCallee("cuda") && !holdsCallee("std"));
}

/// Roughly what nvcc emits for a library function on floats.
double instructionsOf(llvm::StringRef name) {
  if (name.starts_with("curand"))
    return 12;
  if (name.starts_with("__"))
    return 2;
  name.consume_back("f");
  return llvm::StringSwitch<double>(name)
      .Cases({"fabs", "abs", "fmin", "fmax", "min", "max", "fma", "floor", "ceil"}, 1)
      .Cases({"rsqrt", "exp2", "round", "rint"}, 4)
      .Cases({"sqrt", "exp"}, 8)
      .Cases({"sin", "cos", "log", "log2", "tanh", "er", "erf"}, 22)
      .Cases({"tan", "sincos", "atan", "atan2", "asin", "acos"}, 35)
      .Case("pow", 60)
      .Default(4);
}

bool isProduct(const clang::Expr &operand) {
  const auto *operation = dyn_cast<clang::BinaryOperator>(operand.IgnoreParenImpCasts());
  return operation && operation->getOpcode() == clang::BO_Mul;
}

} // namespace

Event &Walker::addEvent(Kind kind, const clang::Stmt *where, std::string name) {
  return kernel_.events.emplace_back(
      Event{.kind = kind,
            .location = locate(where ? *where : *entry_->getBody()),
            .name = std::move(name),
            .context = kind == Kind::Observe ? Context() : context()});
}

void Walker::markEscaped(const Expr &value) {
  if (!onDevice() || !state_.live)
    return;
  const auto add = [&](const Expr &part) {
    // Inside a loop, an index is Data until the loop is solved.
    if (part.type() != Type::Float &&
        part.uses(kUsesGeometry | kUsesCounter | (loops_.empty() ? 0 : kUsesData)))
      addEvent(Kind::Observe, statement_).value = part;
  };
  add(value);
  std::set<Expr> seen;
  for (std::vector<Expr> roots{value}; !roots.empty();) {
    const Expr root = rootOf(roots.back());
    roots.pop_back();
    if (root.type() != Type::Pointer || !seen.insert(root).second)
      continue;
    if (root.op() == Op::Select)
      roots.insert(roots.end(), {root[1], root[2]});
    for (const auto &[offset, cell] : state_.memory.cellsOf(root)) {
      add(cell.value);
      roots.push_back(cell.value);
    }
  }
}

void Walker::tally(double Work::*kind, double instructions) {
  if (!onDevice() || !state_.live)
    return;
  const uint64_t place = mixHash(mixHash(state_.path.size(), loops_.empty() ? 0 : loops_.back()),
                                 state_.path.empty() ? 0 : state_.path.back().hash());
  if (std::exchange(workPlace_, place) != place || kernel_.work.empty())
    kernel_.work.push_back({context()});
  kernel_.work.back().*kind += instructions;
}

void Walker::tallyOperation(const clang::BinaryOperator &operation, const Expr &right) {
  const clang::QualType type = operation.getRHS()->getType();
  const clang::BinaryOperatorKind kind =
      operation.isCompoundAssignmentOp()
          ? clang::BinaryOperator::getOpForCompoundAssignment(operation.getOpcode())
          : operation.getOpcode();
  const bool divides = kind == clang::BO_Div || kind == clang::BO_Rem;
  if (type->isRealFloatingType()) {
    const bool isFused = clang::BinaryOperator::isAdditiveOp(kind) &&
                         (isProduct(*operation.getLHS()) || isProduct(*operation.getRHS()));
    if (!isFused)
      tally(layout_.sizeOf(type) > 4 ? &Work::doubles : &Work::floats, divides ? 10 : 1);
  } else if (divides) {
    tally(&Work::others, right.known() ? 3 : 20);
  } else {
    const bool mixesBits =
        clang::BinaryOperator::isShiftOp(kind) || clang::BinaryOperator::isBitwiseOp(kind);
    tally(mixesBits ? &Work::others : &Work::indices, 1);
  }
}

void Walker::noteNarrowing(const Ast &expression, const Expr &value) {
  if (!onDevice() || !state_.live || bitsOf(value.type()) != 32 || value.isLeaf() ||
      !program_.file.sources.isUser(expression.getBeginLoc()))
    return;
  Event &event = addEvent(Kind::Narrow, &expression);
  event.value = value;
  const Ast *factor = &expression;
  while (isProduct(*factor))
    factor = llvm::cast<clang::BinaryOperator>(factor->IgnoreParenImpCasts())->getLHS();
  if (factor != &expression)
    event.factor = program_.text.excerptOf(factor->getSourceRange());
  if (declared_ && declared_->getType()->isIntegerType() && declared_->getTypeSourceInfo() &&
      layout_.sizeOf(declared_->getType()) == 4 &&
      program_.spanOf(declared_->getSourceRange())
          .holds(program_.spanOf(expression.getSourceRange()))) {
    event.name = declared_->getNameAsString();
    event.holder =
        program_.text.excerptOf(declared_->getTypeSourceInfo()->getTypeLoc().getSourceRange());
  }
}

void Walker::noteSubscript(const clang::ArraySubscriptExpr &subscript, const Expr &base,
                           const Expr &index) {
  const Ast *array = subscript.getBase()->IgnoreParenImpCasts();
  if (!onDevice() || !state_.live || !array->getType()->isArrayType())
    return;
  if (spaceOf(base) == Space::Shared && llvm::isa<clang::ArraySubscriptExpr>(array)) {
    Event &event = addEvent(Kind::Column, &subscript);
    event.value = index;
    event.detail = rootOf(base);
  }
  while (const auto *outer = dyn_cast<clang::ArraySubscriptExpr>(array))
    array = outer->getBase()->IgnoreParenImpCasts();
  const auto *name = dyn_cast<clang::DeclRefExpr>(array);
  const auto *variable = name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  if (variable && variable->hasLocalStorage() && variable->getType()->isArrayType() &&
      isTracked(base) && !index.known()) {
    Event &event = addEvent(Kind::LocalIndex, &subscript, variable->getNameAsString());
    event.value = index;
    event.detail = Expr::constant(layout_.sizeOf(variable->getType()));
  }
}

void Walker::noteOpaqueCall(Function callee, const std::optional<Argument> &self,
                            const Arguments &arguments, const Ast &call) {
  if (!onDevice())
    return;
  const std::string spelled = callee ? callee->getNameAsString() : "";
  const llvm::StringRef name =
      spelled == "__syncthreads_all" ? "__syncthreads" : llvm::StringRef(spelled);
  bool mayWrite = name.starts_with("surf");
  for (const Argument &argument : llvm::concat<const Argument>(
           arguments, self ? llvm::ArrayRef(*self) : llvm::ArrayRef<Argument>())) {
    markEscaped(argument.value);
    mayWrite |= argument.value.type() == Type::Pointer && !isTracked(argument.value);
  }
  if (!callee || (program_.file.sources.isUser(callee->getLocation()) && !callee->isTrivial() &&
                  callee->getBuiltinID() == 0)) {
    addEvent(Kind::Opaque, &call,
             callee ? "the call of '" + spelled + "'" : "a call through a pointer");
  } else if (cooperates(callee, name)) {
    addEvent(Kind::Cooperate, &call, name.str());
    if (name.starts_with("__shfl") && arguments.size() >= 3 &&
        cast(arguments[0].value, Type::U32).is(UINT32_MAX)) {
      Event &shuffle = addEvent(Kind::Shuffle, &call, spelled);
      shuffle.value = arguments[2].value;
      shuffle.detail = arguments.size() > 3 ? arguments[3].value : Expr::constant(32);
    }
  } else if (mayWrite) {
    addEvent(Kind::Effect, &call, spelled);
  }
  const bool isDouble = !call.getType().isNull() && call.getType()->isDoubleType();
  tally(isDouble ? &Work::doubles : &Work::others, instructionsOf(name));
}

void Walker::finishEvents() {
  state_.live = true;
  kernel_.isIncomplete =
      hitLimit_ || llvm::any_of(program_.reachableFrom(entry_),
                                [&](Function function) { return program_.isIncomplete(function); });
  if (kernel_.isIncomplete)
    addEvent(Kind::Opaque, nullptr,
             hitLimit_ ? "code past a limit of the analysis" : "code that could not be parsed");
  std::set<std::tuple<Kind, Expr, Expr, std::string, Expr>> seen;
  std::erase_if(kernel_.events, [&](const Event &event) {
    const bool isAboutIndex = event.kind == Kind::Observe || event.kind == Kind::Narrow;
    if (isAboutIndex &&
        !event.value.uses(kUsesCounter | (event.kind == Kind::Narrow ? kUsesBlock : kUsesGeometry)))
      return true;
    return event.kind != Kind::Carry &&
           !seen.emplace(event.kind, event.value, event.detail, event.name,
                         isAboutIndex ? Expr() : event.context.condition)
                .second;
  });
}

} // namespace cudalaunch
