// Launches through the functions of the runtime and the driver, and the attributes that shape one.
#include "lint/extract/Walker.h"

#include <clang/AST/Attr.h>

namespace cudalaunch {
namespace {

/// The numbers in one of the prelude's annotations. Nothing where the kernel has none.
Extents extentsIn(const clang::ASTContext &context, const clang::FunctionDecl &kernel,
                  llvm::StringRef name) {
  Extents extents;
  for (const auto *mark : kernel.specific_attrs<clang::AnnotateAttr>())
    if (mark->getAnnotation() == name)
      for (const auto [extent, argument] : llvm::zip(extents, mark->args()))
        if (const auto value = argument->isValueDependent()
                                   ? std::nullopt
                                   : argument->getIntegerConstantExpr(context))
          extent = value->tryExtValue();
  return extents;
}

} // namespace

bool LaunchRecorder::readApiLaunch(const clang::CallExpr &call, const lib::Launch &model,
                                   Launch &launch) {
  using enum lib::Launch::Form;
  const unsigned count = call.getNumArgs();
  const auto argument = [&](unsigned index) {
    return w_.valueOf(index < count ? call.getArg(index) : nullptr);
  };
  // Both APIs lay these three out alike, but for the width of the size.
  const auto readShape = [&](const Expr &address, bool isSizeWide) {
    launch.grid = w_.dim3At(address);
    launch.block = w_.dim3At(advance(address, 12));
    launch.sharedBytes =
        cast(w_.read(advance(address, 24), isSizeWide ? Type::U64 : Type::U32, isSizeWide ? 8 : 4),
             Type::U64);
  };
  launch.isCooperativeOrClustered = launch.isCooperative = model.isCooperative;
  if (model.form == Runtime && count >= 5) {
    launch.kernel = argument(0);
    launch.grid = dim3Of(call.getArg(1));
    launch.block = dim3Of(call.getArg(2));
    launch.blockRange = w_.locate(*call.getArg(2));
    launch.sharedBytes = argument(4);
    readArgumentList(argument(3), launch);
  } else if (model.form == Driver && count >= 10) {
    launch.kernel = argument(0);
    for (unsigned axis = 0; axis < 3; ++axis) {
      launch.grid[axis] = w_.convert(argument(1 + axis), Type::U32);
      launch.block[axis] = w_.convert(argument(4 + axis), Type::U32);
    }
    launch.blockRange = w_.locate(*call.getArg(4));
    launch.sharedBytes = w_.convert(argument(7), Type::U64);
    readArgumentList(argument(9), launch);
  } else if (model.form == Config || model.form == ConfigAndList) {
    const Expr configuration = argument(0);
    const clang::QualType type = call.getArg(0)->getType()->getPointeeType();
    readShape(configuration,
              !type.isNull() && llvm::any_of(w_.layout.scalarsOf(type), [](const Scalar &one) {
                return one.offset == 24 && one.bytes == 8;
              }));
    readAttributes(configuration, launch);
    launch.blockRange = w_.locate(*call.getArg(0));
    launch.kernel = argument(1);
    if (model.form == Config)
      launch.arguments = slotsOf(w_.evalArguments({call.getArgs() + 2, count - 2}));
    else
      readArgumentList(argument(2), launch);
  } else if (model.form == KernelNode || model.form == Node) {
    const Expr node = argument(count - 1);
    w_.forget(argument(0), 8);
    // A node of any kind starts with that kind, which is 0 for a kernel.
    if (model.form == Node && w_.read(node, Type::U32, 4).known() > 0)
      return false;
    const Expr parameters = advance(node, model.form == Node ? 16 : 0);
    launch.isCooperativeOrClustered = true;
    launch.kernel = w_.read(parameters, Type::Pointer, 8);
    readShape(advance(parameters, 8), false);
    launch.blockRange = w_.locate(*call.getArg(count - 1));
    readArgumentList(w_.read(advance(parameters, 40), Type::Pointer, 8), launch);
  }
  return true;
}

/// `void *args[]` says nothing of types, so the kernel's parameters do.
void LaunchRecorder::readArgumentList(const Expr &list, Launch &launch) {
  const Function kernel = w_.program.functionAt(launch.kernel);
  if (!kernel || list.is(0))
    return;
  for (const auto [index, parameter] : llvm::enumerate(kernel->parameters())) {
    const auto position = static_cast<int64_t>(index);
    const Expr address = w_.read(advance(list, 8 * position), Type::Pointer, 8);
    for (const Scalar &scalar : w_.layout.scalarsOf(parameter->getType()))
      launch.arguments.emplace(slot(position, scalar.offset),
                               w_.read(advance(address, scalar.offset), scalar.type, scalar.bytes));
  }
}

void LaunchRecorder::readAttributes(const Expr &configuration, Launch &launch) {
  constexpr int64_t kMaxAttributes = 16, kAttributeBytes = 72, kCooperative = 2,
                    kClusterDimension = 4;
  const Expr attributes = w_.read(advance(configuration, 40), Type::Pointer, 8);
  const std::optional<int64_t> count = w_.read(advance(configuration, 48), Type::U32, 4).known();
  launch.isCooperativeOrClustered = count != 0;
  for (int64_t index = 0; index < std::min(count.value_or(0), kMaxAttributes); ++index) {
    const Expr attribute = advance(attributes, index * kAttributeBytes),
               value = advance(attribute, 8);
    const Expr id = w_.read(attribute, Type::U32, 4);
    if (id.is(kClusterDimension))
      launch.cluster = extentsOf(w_.dim3At(value));
    launch.isCooperative |= id.is(kCooperative) && w_.read(value, Type::I32, 4).known() > 0;
  }
}

/// Under `__block_size__` a launch gives the number of clusters, and a block of 1.
void LaunchRecorder::applyKernelAttributes(Launch &launch) const {
  const Function kernel = w_.program.functionAt(launch.kernel);
  if (!kernel)
    return;
  const auto extentsNamed = [&](llvm::StringRef name) {
    return extentsIn(w_.program.context, *kernel->getMostRecentDecl(), name);
  };
  if (const Extents cluster = extentsNamed("cluster"); cluster[0])
    launch.cluster = cluster;
  const Extents block = extentsNamed("block_size"), cluster = extentsNamed("block_cluster");
  if (!block[0] || extentsOf(launch.block) != Extents{1, 1, 1})
    return;
  for (int axis = 0; axis < 3; ++axis) {
    launch.block[axis] = Expr::constant(block[axis].value_or(1), Type::U32);
    launch.grid[axis] = launch.grid[axis] * Expr::constant(cluster[axis].value_or(1), Type::U32);
  }
}

} // namespace cudalaunch
