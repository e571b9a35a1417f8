#include "lint/extract/TileCalls.h"

#include "lint/extract/LibraryCalls.h"

#include <bit>
#include <numeric>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

/// CUB numbers the algorithms of its loads and stores alike, for blocks and for warps.
enum class Algorithm : uint8_t { Direct, Striped, Vectorize, Transpose, WarpTranspose };

/// CUB's releases spell a parameter as BLOCK_DIM_X or as BlockDimX.
std::optional<int64_t> templateValueOf(const clang::CXXRecordDecl &type, llvm::StringRef name) {
  const auto *instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(&type);
  if (!instance)
    return std::nullopt;
  for (const auto [parameter, argument] :
       llvm::zip(*instance->getSpecializedTemplate()->getTemplateParameters(),
                 instance->getTemplateArgs().asArray())) {
    std::string plain = parameter->getName().lower();
    std::erase(plain, '_');
    if (plain == name && argument.getKind() == clang::TemplateArgument::Integral)
      return argument.getAsIntegral().getExtValue();
  }
  return std::nullopt;
}

/// 0 for an iterator that is no pointer.
int64_t pointeeBytes(Walker &walker, const Argument &argument) {
  const clang::QualType type = argument.source->getType();
  return type->isPointerType() ? walker.layout.sizeOf(type->getPointeeType()) : 0;
}

Expr indexOf(Algorithm algorithm, const Expr &rank, int64_t threads, int64_t items, int64_t item) {
  const auto number = [](int64_t value) { return Expr::constant(value, Type::I32); };
  if (algorithm == Algorithm::Direct || algorithm == Algorithm::Vectorize)
    return rank * number(items) + number(item);
  if (algorithm < Algorithm::WarpTranspose)
    return rank + number(item * threads);
  return binary(Op::Div, rank, number(kWarpSize)) * number(kWarpSize * items) +
         binary(Op::Rem, rank, number(kWarpSize)) + number(item * kWarpSize);
}

/// What becomes of the thread's own part of the tile.
void finish(Walker &walker, const CallSite &call, AccessKind kind, const Argument &part) {
  walker.markEscaped(part.value);
  for (const Argument &argument : llvm::drop_begin(call.arguments, 2))
    walker.markEscaped(argument.value);
  if (kind == AccessKind::Load)
    walker.forget(part.value, walker.layout.sizeOf(part.source->getType()));
}

/// As it lies in memory, where a row is contiguous.
struct Matrix {
  int64_t rows = 0, columns = 0;
  bool isAccumulator = false;
  /// Whether k runs from row to row.
  bool isTransposed = false;
};

/// From `fragment<Use, m, n, k, T, Layout>`, and for an accumulator the call's last argument.
std::optional<Matrix> matrixOf(Walker &walker, const CallSite &call, const Argument &fragment) {
  const auto *type = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
      fragment.source->getType()->getAsCXXRecordDecl());
  if (!type || type->getTemplateArgs().size() != 6)
    return std::nullopt;
  const clang::TemplateArgumentList &arguments = type->getTemplateArgs();
  const auto isNamed = [&](unsigned index, llvm::StringRef name) {
    const clang::CXXRecordDecl *tag = arguments[index].getAsType()->getAsCXXRecordDecl();
    return tag && tag->getName() == name;
  };
  const auto extent = [&](unsigned index) {
    return arguments[index].getAsIntegral().getExtValue();
  };
  Matrix matrix{extent(isNamed(0, "matrix_b") ? 3 : 1), extent(isNamed(0, "matrix_a") ? 3 : 2),
                call.arguments.size() > 3};
  const std::optional<int64_t> isByColumn = matrix.isAccumulator
                                                ? walker.scalarOf(call.arguments[3]).known()
                                                : std::optional<int64_t>(isNamed(5, "col_major"));
  matrix.isTransposed = !matrix.isAccumulator && (isByColumn != 0) == isNamed(0, "matrix_a");
  if (isByColumn != 0)
    std::swap(matrix.rows, matrix.columns);
  return isByColumn ? std::optional(matrix) : std::nullopt;
}

} // namespace

int64_t blockThreadsOf(const CallSite &call) {
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
  const auto extent = [&](llvm::StringRef name) {
    return templateValueOf(*method->getParent(), name);
  };
  return method ? extent("blockdimx").value_or(0) * extent("blockdimy").value_or(1) *
                      extent("blockdimz").value_or(1)
                : 0;
}

Expr storageOf(Walker &walker, const CallSite &call) {
  const auto found = walker.kernel->storages.find(call.self ? call.self->value : Expr());
  if (found != walker.kernel->storages.end())
    return found->second;
  const bool isTemporary =
      call.self && call.self->source && call.self->source->IgnoreParenImpCasts()->isPRValue();
  return isTemporary ? walker.kernel->lastStorages[call.callee->getDeclContext()] : Expr();
}

bool recordGroupCopy(Walker &walker, const CallSite &call, int64_t lanes) {
  constexpr int64_t kLeastBytes = 4;
  const Argument &to = call.arguments[1], &from = call.arguments[2], &size = call.arguments[3];
  // The form with two counts takes them in elements, and after each pointer.
  if (!to.source->getType()->isPointerType() || !from.source->getType()->isPointerType())
    return false;
  // CUDA leaves the threads' parts unspecified. They take turns, a word or more at a time.
  const int64_t piece = std::max(pointeeBytes(walker, to), kLeastBytes);
  const Expr bytes =
      cast(size.source->getType()->isRecordType() ? walker.read(size.value, Type::U64, 8)
                                                  : walker.scalarOf(size),
           Type::I64);
  const auto ask = [&](lib::GroupQuery::Kind kind) {
    return cast(numberOf(walker, {lanes > 0 ? Scope::Warp : Scope::Block, kind}, lanes), Type::I64);
  };
  const Expr target = walker.scalarOf(to), source = walker.scalarOf(from);
  if (walker.isTracked(target) || walker.isTracked(source))
    return false;
  const Expr counter = Expr::leaf(Op::Counter, Type::I64, static_cast<int64_t>(walker.nextId()));
  const Expr offset =
      (ask(lib::GroupQuery::Kind::ThreadRank) + counter * ask(lib::GroupQuery::Kind::Threads)) *
      Expr::constant(piece);
  const Expr fits = binary(Op::Le, offset + Expr::constant(piece), bytes);
  Loop loop{counter.value(), fits, fits};
  loop.point = walker.kernel->pointOf(&call.expression);
  loop.body = loop.point.location;
  walker.loops.push_back(loop.id);
  walker.branch(
      fits,
      [&] {
        for (const AccessKind kind : {AccessKind::Load, AccessKind::Store})
          if (Access *access =
                  walker.record(kind, advance(kind == AccessKind::Load ? source : target, offset),
                                piece, call.expression))
            access->needsAlignment = false;
      },
      [] {});
  walker.loops.pop_back();
  walker.kernel->addLoop(std::move(loop));
  // Which thread copies what is assumed, so no race can be told from it.
  walker.kernel->add(&call.expression, op::Collective{call.callee->getNameAsString()});
  return true;
}

bool recordTile(Walker &walker, const CallSite &call, const lib::Tile &model) {
  constexpr int64_t kMaxItems = 64, kMaxVector = 4, kMaxWidth = 16;
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
  const Arguments &arguments = call.arguments;
  if (!walker.kernel || !method || arguments.size() < 2)
    return false;
  const clang::CXXRecordDecl &type = *method->getParent();
  const int64_t items = templateValueOf(type, "itemsperthread").value_or(0);
  const int64_t threads = model.group == Scope::Block
                              ? blockThreadsOf(call)
                              : templateValueOf(type, "logicalwarpthreads").value_or(0);
  const auto algorithm = static_cast<Algorithm>(templateValueOf(type, "algorithm").value_or(0));
  const int64_t bytes = pointeeBytes(walker, arguments[0]);
  if (bytes == 0 || threads <= 0 || items <= 0 || items > kMaxItems)
    return false;

  const Expr base = walker.scalarOf(arguments[0]);
  const Expr valid = arguments.size() > 2 ? walker.scalarOf(arguments[2]) : Expr();
  const Expr rank =
      cast(numberOf(walker, {model.group, lib::GroupQuery::Kind::ThreadRank}, threads), Type::I32);
  const bool isVector = algorithm == Algorithm::Vectorize && arguments.size() == 2 &&
                        std::has_single_bit(static_cast<uint64_t>(bytes));
  const int64_t together =
      isVector ? std::gcd(items, std::clamp<int64_t>(kMaxWidth / bytes, 1, kMaxVector)) : 1;
  for (int64_t item = 0; item < items; item += together) {
    const Expr index = indexOf(algorithm, rank, threads, items, item);
    walker.branch(
        arguments.size() > 2 ? binary(Op::Lt, index, cast(valid, Type::I32)) : Expr::boolean(true),
        [&] {
          const Expr address = advance(base, cast(index, Type::I64) * Expr::constant(bytes));
          Access *access =
              isVector ? walker.record(model.kind, address, bytes * together, call.expression)
                       : walker.record(model.kind, address,
                                       arguments[0].source->getType()->getPointeeType(),
                                       &call.expression);
          // CUB tests the address, and takes single items where it must.
          if (access && isVector)
            access->needsAlignment = false;
        },
        [] {});
  }
  finish(walker, call, model.kind, arguments[1]);
  walker.kernel->add(&call.expression, op::Collective{type.getNameAsString(), model.group,
                                                      model.group == Scope::Block ? threads : 0,
                                                      algorithm < Algorithm::Transpose
                                                          ? Expr::constant(0, Type::Pointer)
                                                          : storageOf(walker, call)});
  return true;
}

bool recordFragment(Walker &walker, const CallSite &call, const lib::Fragment &model) {
  const bool loads = model.kind == AccessKind::Load;
  if (!walker.kernel || call.arguments.size() < 3)
    return false;
  const Argument &fragment = call.arguments[loads ? 0 : 1],
                 &pointer = call.arguments[loads ? 1 : 0];
  const std::optional<Matrix> matrix = matrixOf(walker, call, fragment);
  const int64_t bytes = pointeeBytes(walker, pointer);
  if (!matrix || bytes == 0)
    return false;
  // The mapping to lanes is not specified. These are the ones of `mma` and `ldmatrix`.
  // That transposes no 32-bit elements, so each lane loads its own, from 4 rows at a time.
  const bool isByElement = matrix->isTransposed && bytes == 4;
  int64_t pieceBytes = matrix->isAccumulator ? 2 * bytes : 16,
          lanesPerRow = matrix->isAccumulator ? 4 : 1;
  if (isByElement)
    std::tie(pieceBytes, lanesPerRow) = std::pair(bytes, kWarpSize / 4);
  const int64_t pieces = matrix->rows * matrix->columns * bytes / pieceBytes;
  if (pieces == 0 || pieces % kWarpSize != 0)
    return false;
  const Expr lane = cast(
      numberOf(walker, {Scope::Warp, lib::GroupQuery::Kind::ThreadRank}, kWarpSize), Type::I64);
  const Expr pitch = cast(walker.scalarOf(call.arguments[2]), Type::I64) * Expr::constant(bytes);
  for (int64_t first = 0; first < pieces; first += kWarpSize) {
    const Expr group = binary(Op::Div, lane + Expr::constant(first), Expr::constant(lanesPerRow));
    const Expr row = binary(Op::Rem, group, Expr::constant(matrix->rows));
    const Expr piece =
        binary(Op::Div, group, Expr::constant(matrix->rows)) * Expr::constant(lanesPerRow) +
        binary(Op::Rem, lane, Expr::constant(lanesPerRow));
    walker.record(
        model.kind,
        advance(walker.scalarOf(pointer), row * pitch + piece * Expr::constant(pieceBytes)),
        pieceBytes, call.expression);
  }
  finish(walker, call, model.kind, fragment);
  walker.kernel->add(&call.expression, op::Collective{call.callee->getNameAsString(), Scope::Warp});
  return true;
}

} // namespace cudalaunch
