#include "lint/extract/Cursor.h"

namespace cudalaunch {
namespace {

constexpr int64_t kMaxSteps = 1'500'000;
constexpr int kMaxNesting = 2'000;
constexpr size_t kMaxLoops = 32;
/// Each operation of a kernel is evaluated under all the conditions on the way to it.
constexpr size_t kMaxDeviceConditions = 256;

} // namespace

Cursor::Cursor(Program &walked, Function entry, bool isDevice)
    : program(walked), layout(walked.layout), entryFunction(entry), onDevice(isDevice),
      state{Memory(isDevice ? Op::Data : Op::Unknown)}, seed_(hashText(walked.keyOf(entry))) {}

Expr Cursor::unknown(Type type) {
  return Expr::leaf(onDevice ? Op::Data : Op::Unknown, type, static_cast<int64_t>(nextId()));
}

Expr Cursor::unknown(clang::QualType type) {
  if (const std::optional<Type> scalar = layout.scalarType(type))
    return unknown(*scalar);
  return Expr::leaf(Op::Object, Type::Pointer, static_cast<int64_t>(nextId()));
}

bool Cursor::step(int64_t count) {
  const bool allowed = (steps_ += count) <= kMaxSteps && nesting <= kMaxNesting &&
                       loops.size() <= kMaxLoops &&
                       (!onDevice || state.path.size() <= kMaxDeviceConditions);
  hitLimit |= !allowed;
  return allowed;
}

Location Cursor::locate(const clang::Stmt &node) const {
  const SourceMap &sources = program.file.sources;
  if (sources.isUser(node.getBeginLoc()))
    return sources.locate(node.getSourceRange());
  for (const Frame &frame : llvm::reverse(frames))
    if (frame.call.isValid())
      return frame.call;
  return sources.locate(entryFunction->getLocation());
}

std::vector<Location> Cursor::callChain() const {
  std::vector<Location> chain;
  for (const Frame &frame : frames)
    if (frame.call.isValid() && program.file.sources.isUser(frame.function->getLocation()))
      chain.push_back(frame.call);
  return chain;
}

Expr Cursor::builtIn(Op op, int axis) {
  return onDevice ? Expr::leaf(op, Type::U32, axis) : unknown(Type::U32);
}

} // namespace cudalaunch
