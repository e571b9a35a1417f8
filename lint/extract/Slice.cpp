#include "lint/extract/Slice.h"

#include "lint/extract/SideEffects.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace cudalaunch {
namespace {

using Ast = clang::Expr;
using llvm::dyn_cast;

const clang::VarDecl *variableOf(const clang::Stmt *node) {
  const auto *value = llvm::dyn_cast_or_null<Ast>(node);
  const auto *name = value ? dyn_cast<clang::DeclRefExpr>(value->IgnoreParenImpCasts()) : nullptr;
  return name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
}

bool isDim3(clang::QualType type) {
  const clang::CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  return record && record->getName() == "dim3" && !record->isInvalidDecl();
}

/// Without the casts, copies and temporaries around it.
const Ast *coreOf(const Ast *value) {
  const Ast *inner = value->IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *copy = dyn_cast<clang::CXXConstructExpr>(inner);
      copy && copy->getNumArgs() > 0 && copy->getConstructor()->isCopyOrMoveConstructor())
    inner = copy->getArg(0);
  return inner == value ? value : coreOf(inner);
}

/// A statement `v = value;`, or `v.x = value;` with its axis.
struct Assignment {
  const Ast *target, *value;
  int axis = -1;
};

class Slicer {
public:
  Slicer(Program &program, Function owner, const clang::CUDAKernelCallExpr &launch)
      : program_(program), sources_(program.context.getSourceManager()), launch_(launch),
        effects_(program) {
    forEachPart(owner->getBody(), [&](const clang::Stmt &part) {
      if (const auto *block = dyn_cast<clang::CompoundStmt>(&part))
        llvm::for_each(block->body(), [&](const clang::Stmt *one) { noteAssignment(*one); });
      if (const auto *lambda = dyn_cast<clang::LambdaExpr>(&part))
        for (const Ast *capture : lambda->capture_inits())
          forEachPart(capture, [&](const clang::Stmt &inner) {
            return variableOf(&inner) ? captures_.insert(&inner).second : true;
          });
      if (llvm::isa<clang::DeclRefExpr>(part) && !captures_.contains(&part))
        uses_[variableOf(&part)].push_back(llvm::cast<Ast>(&part));
      return true;
    });
    // Each variable that turns out to be shared takes what it is computed from out of the slice.
    for (size_t known = SIZE_MAX; known != shared_.size();) {
      known = shared_.size();
      parts_.clear();
      own_.clear();
      for (const Ast *argument : llvm::ArrayRef(launch.getConfig()->getArgs(), 2))
        add(argument);
      for (const clang::VarDecl *variable : own_)
        if (!isUsedOnlyBy(*variable, parts_))
          shared_.insert(variable);
    }
  }

  LaunchSyntax syntax(EditableConstants &constants) {
    const clang::CallExpr &configuration = *launch_.getConfig();
    for (const Ast *argument : configuration.arguments())
      if (!llvm::isa<clang::CXXDefaultArgExpr>(argument))
        result_.configurationTexts.push_back(excerptOf(argument));
    for (const Ast *argument : launch_.arguments())
      result_.argumentTexts.push_back(!argument->getType().isNull() &&
                                              argument->getType()->isIntegerType() &&
                                              program_.text.isOperand(*argument)
                                          ? excerptOf(argument)
                                          : Excerpt());
    result_.forms = {formOf(configuration.getArg(0)), formOf(configuration.getArg(1))};
    result_.gridTexts = textsOf(configuration.getArg(0));
    result_.blockTexts = textsOf(configuration.getArg(1));
    if (result_.configurationTexts.size() > 2)
      result_.sharedText = sharedTextOf(configuration.getArg(2));
    for (const Ast *argument : llvm::ArrayRef(configuration.getArgs(), 2))
      findConstants(argument, constants);
    for (EditableConstant &constant : result_.constants)
      if (llvm::any_of(mentions_[constant.use.text], [&](clang::SourceLocation mention) {
            return llvm::none_of(result_.constants, [&](const EditableConstant &other) {
              return other.use.location.file == program_.file.sources.locate(mention).file &&
                     std::cmp_equal(other.use.offset, sources_.getFileOffset(mention));
            });
          }))
        constant.definition = {};
    result_.usesFloat = llvm::any_of(parts_, [](const clang::Stmt *part) {
      const auto *value = dyn_cast<Ast>(part);
      return value && !value->getType().isNull() && value->getType()->isFloat32Type();
    });
    return std::move(result_);
  }

private:
  using Parts = llvm::SetVector<const clang::Stmt *>;

  Excerpt excerptOf(const clang::Stmt *node) const {
    return program_.text.excerptOf(node->getSourceRange());
  }

  LaunchSyntax::Form formOf(const Ast *argument) const {
    const Ast *written = argument->IgnoreUnlessSpelledInSource();
    const clang::QualType type = written->getType();
    if (type.isNull() || !program_.text.isOperand(*written) ||
        excerptOf(written) != excerptOf(argument))
      return LaunchSyntax::Form::Other;
    if (isDim3(type))
      return LaunchSyntax::Form::Dim3;
    return type->isIntegerType() ? LaunchSyntax::Form::Integer : LaunchSyntax::Form::Other;
  }

  void noteAssignment(const clang::Stmt &statement) {
    const auto *value = dyn_cast<Ast>(&statement);
    value = value ? value->IgnoreImplicit() : nullptr;
    Assignment found{};
    if (const auto *plain = llvm::dyn_cast_or_null<clang::BinaryOperator>(value);
        plain && plain->getOpcode() == clang::BO_Assign)
      found = {plain->getLHS(), plain->getRHS()};
    else if (const auto *call = llvm::dyn_cast_or_null<clang::CXXOperatorCallExpr>(value);
             call && call->getOperator() == clang::OO_Equal)
      found = {call->getArg(0), call->getArg(1)};
    else
      return;
    if (const auto *member = dyn_cast<clang::MemberExpr>(found.target);
        member && isDim3(member->getBase()->getType()) &&
        llvm::isa<clang::FieldDecl>(member->getMemberDecl()))
      found = {member->getBase(), found.value, member->getMemberDecl()->getName().front() - 'x'};
    assignments_[variableOf(found.target)].push_back(found);
  }

  /// Whether it is written with digits and operators alone.
  bool isNumber(const Ast *value) {
    return value && !excerptOf(value).text.empty() &&
           llvm::none_of(excerptOf(value).text, [previous = ' '](char letter) mutable {
             const bool startsName =
                 (llvm::isAlpha(letter) || letter == '_') && !llvm::isAlnum(previous);
             previous = letter;
             return startsName;
           });
  }

  bool isNamedNumber(const clang::VarDecl &variable) {
    return variable.getType()->isIntegerType() && isNumber(variable.getInit()) &&
           !assignments_.contains(&variable);
  }

  void add(const Ast *value) {
    if (effects_.areIn(value))
      return;
    forEachPart(value, [&](const clang::Stmt &part) {
      const clang::VarDecl *variable =
          llvm::isa<clang::DeclRefExpr>(part) ? variableOf(&part) : nullptr;
      if (!parts_.insert(&part) || llvm::isa<clang::LambdaExpr>(part))
        return false;
      if (!variable || !variable->isLocalVarDecl() || variable->isStaticLocal() ||
          shared_.contains(variable) ||
          !(isDim3(variable->getType()) || variable->getType()->isArithmeticType()) ||
          isNamedNumber(*variable) || !own_.insert(variable))
        return true;
      add(variable->getInit());
      for (const Assignment &assignment : assignments_.lookup(variable)) {
        add(assignment.target);
        add(assignment.value);
      }
      return true;
    });
  }

  bool isUsedOnlyBy(const clang::VarDecl &variable, const Parts &parts) {
    std::set<clang::SourceLocation> written{variable.getLocation()};
    for (const Ast *use : uses_.lookup(&variable)) {
      if (!parts.contains(use))
        return false;
      written.insert(sources_.getFileLoc(use->getExprLoc()));
    }
    return variable.getLocation().isFileID() &&
           llvm::all_of(program_.text.mentionsInScope(variable.getName(), variable.getLocation()),
                        [&](clang::SourceLocation mention) { return written.contains(mention); });
  }

  /// The one expression that gives a variable of the slice its value, or that axis of it.
  const Ast *sourceOf(const clang::VarDecl *variable, int axis, bool &isWhole) {
    if (!own_.contains(variable))
      return nullptr;
    std::vector<Assignment> writes = assignments_.lookup(variable);
    std::erase_if(writes, [&](const Assignment &one) { return one.axis >= 0 && one.axis != axis; });
    isWhole = writes.empty() || writes.front().axis < 0;
    if (writes.empty())
      return variable->getInit();
    return writes.size() == 1 ? writes.front().value : nullptr;
  }

  /// What is written for one extent of a dim3.
  const Ast *extentOf(const Ast *dim, int axis) {
    const Ast *core = coreOf(dim);
    if (const auto *made = dyn_cast<clang::CXXConstructExpr>(core);
        made && made->getNumArgs() == 3) {
      arguments_.insert(made->getArg(axis));
      return llvm::isa<clang::CXXDefaultArgExpr>(made->getArg(axis)) ? nullptr : made->getArg(axis);
    }
    if (core->getType().isNull())
      return nullptr;
    if (!isDim3(core->getType()))
      return axis == 0 && core->getType()->isArithmeticType() ? dim : nullptr;
    bool isWhole = true;
    const Ast *source = variableOf(core) && following_.insert({variableOf(core), axis}).second
                            ? sourceOf(variableOf(core), axis, isWhole)
                            : nullptr;
    return source && isWhole ? extentOf(source, axis) : source;
  }

  std::array<AxisText, 3> textsOf(const Ast *dim) {
    std::array<AxisText, 3> texts;
    for (int axis = 0; axis < 3; ++axis) {
      following_.clear();
      const Ast *extent = extentOf(dim, axis);
      if (!extent)
        continue;
      const Excerpt outer = excerptOf(dim);
      AxisText &text = texts[axis] = {effects_.areIn(extent) ? Excerpt() : excerptOf(extent)};
      text.isInline = outer.offset <= text.whole.offset && text.whole.end() <= outer.end();
      text.isArgument = arguments_.contains(extent);
      bool isWhole = true;
      for (const Ast *inner = extent; inner;) {
        extent = coreOf(inner);
        const auto *call = dyn_cast<clang::CallExpr>(extent);
        const clang::VarDecl *variable = variableOf(extent);
        if (const auto *rounding =
                meaningAs<lib::Arithmetic>(call ? meaningOf(program_, *call) : nullptr);
            rounding && rounding->op == Op::Ceil)
          inner = call->getArg(0);
        else
          inner = variable && following_.insert({variable, axis}).second
                      ? sourceOf(variable, -1, isWhole)
                      : nullptr;
      }
      if (const auto *quotient = dyn_cast<clang::BinaryOperator>(extent);
          quotient && quotient->getOpcode() == clang::BO_Div &&
          quotient->getType()->isIntegerType() && quotient->getOperatorLoc().isFileID() &&
          !effects_.areIn(quotient->getRHS())) {
        text.dividend = excerptOf(quotient->getLHS());
        text.divisor = excerptOf(quotient->getRHS());
      }
    }
    return texts;
  }

  Excerpt sharedTextOf(const Ast *size) {
    const clang::VarDecl *variable = variableOf(size);
    Parts only;
    only.insert(size->IgnoreParenImpCasts());
    return excerptOf(variable && variable->isLocalVarDecl() && variable->hasInit() &&
                             isUsedOnlyBy(*variable, only)
                         ? variable->getInit()
                         : size);
  }

  /// Where a name gets its value. Nothing if it is no constant, and no text if it cannot be edited
  /// there.
  std::optional<Excerpt> definitionOf(const Ast &value, const Excerpt &use) {
    clang::Preprocessor &preprocessor = program_.file.sema.getPreprocessor();
    const clang::SourceLocation at = sources_.getFileLoc(value.getBeginLoc());
    clang::SourceLocation name;
    clang::SourceRange range;
    const clang::VarDecl *variable = variableOf(&value);
    if (const clang::MacroInfo *macro =
            preprocessor.getMacroDefinitionAtLoc(preprocessor.getIdentifierInfo(use.text), at)
                .getMacroInfo()) {
      // What the command line defines is the build's to change.
      if (!program_.file.sources.isUser(macro->getDefinitionLoc()) || macro->tokens_empty())
        return std::nullopt;
      name = macro->getDefinitionLoc();
      range = {macro->tokens().front().getLocation(), macro->getDefinitionEndLoc()};
    } else if (!variable || own_.contains(variable)) {
      return std::nullopt;
    } else if (program_.layout.sizeOf(variable->getType()) == 1) {
      // Its type is too narrow for most sizes.
      return isNamedNumber(*variable) ? std::optional(Excerpt()) : std::nullopt;
    } else if (variable->isLocalVarDecl() && isNamedNumber(*variable)) {
      return isUsedOnlyBy(*variable, parts_) ? excerptOf(variable->getInit()) : Excerpt();
    } else if (variable->isFileVarDecl() && !variable->isExternallyVisible() &&
               isNamedNumber(*variable)) {
      name = variable->getLocation();
      range = variable->getInit()->getSourceRange();
    }
    // Files that this run does not see may use what a header defines.
    if (name.isInvalid() || !program_.text.isInMainFile(name) ||
        program_.text.mayBePasted(use.text))
      return Excerpt();
    llvm::erase(mentions_[use.text] = program_.text.mentionsAnywhere(use.text), name);
    return program_.text.excerptOf(range);
  }

  void findConstants(const Ast *root, EditableConstants &constants) {
    if (effects_.areIn(root))
      return;
    forEachPart(root, [&](const clang::Stmt &part) {
      const auto *value = dyn_cast<Ast>(&part);
      if (!value || value->getType().isNull() || !searched_.insert(value).second ||
          llvm::isa<clang::CXXDefaultArgExpr, clang::UnaryExprOrTypeTraitExpr,
                    clang::SubstNonTypeTemplateParmExpr, clang::LambdaExpr>(value))
        return false;
      if (const auto *member = dyn_cast<clang::MemberExpr>(value);
          member && own_.contains(variableOf(member->getBase())) &&
          llvm::isa<clang::FieldDecl>(member->getMemberDecl()) &&
          member->getMemberDecl()->getName() != "z")
        result_.axisLetters.push_back(program_.text.excerptOf(member->getMemberLoc()));
      if (const clang::VarDecl *variable =
              llvm::isa<clang::DeclRefExpr>(value) ? variableOf(value) : nullptr;
          own_.contains(variable)) {
        findConstants(variable->getInit(), constants);
        for (const Assignment &assignment : assignments_.lookup(variable))
          findConstants(assignment.value, constants);
      }
      const Excerpt use = value->isPRValue() && value->getType()->isArithmeticType() &&
                                  !llvm::isa<clang::ParenExpr>(value->IgnoreImpCasts())
                              ? excerptOf(value)
                              : wholeMacro(*value);
      if (use.text.empty() ||
          (value->getType()->isFloatingType() && llvm::isa<clang::ImplicitCastExpr>(value) &&
           value->IgnoreImpCasts()->getType()->isIntegerType()))
        return true;
      const std::optional<Excerpt> definition =
          clang::isValidAsciiIdentifier(use.text)
              ? definitionOf(*value, use)
              : (isNumber(value) ? std::optional(Excerpt()) : std::nullopt);
      if (!definition || !isExpandedInSlice(*value))
        return true;
      const EditableConstant constant{
          Expr::leaf(Op::Unknown, Type::I64,
                     static_cast<int64_t>(mixHash(hashText(use.location.file.str()), use.offset)),
                     use.text),
          0, use, *definition, value->getType()->isFloatingType()};
      constants.add(*value, constant);
      if (std::ranges::find(result_.constants, use, &EditableConstant::use) ==
          result_.constants.end())
        result_.constants.push_back(constant);
      return false;
    });
  }

  /// A macro may put its argument to other uses too.
  bool isExpandedInSlice(const Ast &value) const {
    if (!sources_.isMacroArgExpansion(value.getBeginLoc()))
      return true;
    const Program::Span whole = program_.spanOf(value.getSourceRange());
    return llvm::any_of(parts_, [&](const clang::Stmt *part) {
      const Excerpt text = excerptOf(part);
      return std::cmp_less_equal(text.offset, whole.begin) &&
             std::cmp_greater(text.end(), whole.end) && !text.text.empty();
    });
  }

  /// Parentheses are the writer's, and stay, unless a macro brings them.
  Excerpt wholeMacro(const Ast &value) const {
    const Excerpt text =
        value.isPRValue() && value.getType()->isArithmeticType() ? excerptOf(&value) : Excerpt();
    return clang::isValidAsciiIdentifier(text.text) ? text : Excerpt();
  }

  Program &program_;
  const clang::SourceManager &sources_;
  const clang::CUDAKernelCallExpr &launch_;
  SideEffects effects_;
  llvm::DenseMap<const clang::VarDecl *, std::vector<const Ast *>> uses_;
  llvm::DenseMap<const clang::VarDecl *, std::vector<Assignment>> assignments_;
  llvm::DenseSet<const clang::Stmt *> captures_, searched_, arguments_;
  /// The slice, the variables in it, and those that other code uses too.
  Parts parts_;
  llvm::SetVector<const clang::VarDecl *> own_, shared_;
  llvm::DenseSet<std::pair<const clang::VarDecl *, int>> following_;
  /// Where each global name among the constants is used.
  llvm::StringMap<std::vector<clang::SourceLocation>> mentions_;
  LaunchSyntax result_;
};

} // namespace

void EditableConstants::add(const clang::Expr &expression, const EditableConstant &constant) {
  symbols_.try_emplace(&expression, constant.symbol);
}

Expr EditableConstants::symbolFor(const clang::Expr &expression, const Expr &value) {
  const auto symbol = symbols_.find(&expression);
  if (symbol == symbols_.end())
    return value;
  const std::optional<int64_t> whole = cast(value, Type::I64).known();
  const std::optional<int64_t> number =
      whole && cast(Expr::constant(*whole), value.type()) == value ? whole : std::nullopt;
  std::optional<int64_t> &seen = values_.try_emplace(symbol->second, number).first->second;
  if (seen != number)
    seen.reset();
  return seen ? cast(symbol->second, value.type()) : value;
}

std::optional<int64_t> EditableConstants::valueOf(const EditableConstant &constant) const {
  const auto found = values_.find(constant.symbol);
  return found == values_.end() ? std::nullopt : found->second;
}

LaunchSyntax syntaxOf(Program &program, Function owner, const clang::CUDAKernelCallExpr &launch,
                      EditableConstants &constants) {
  return Slicer(program, owner, launch).syntax(constants);
}

} // namespace cudalaunch
