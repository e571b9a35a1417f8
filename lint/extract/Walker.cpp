#include "lint/extract/Walker.h"

#include "lint/extract/Declarations.h"

namespace cudalaunch {
namespace {

constexpr int64_t kMaxSteps = 1'500'000;
constexpr int kMaxNesting = 2'000;
constexpr size_t kMaxLoops = 32;
/// Each operation of a kernel is evaluated under all the conditions on the way to it.
constexpr size_t kMaxDeviceConditions = 256;

bool isCutShort(const Access &access) {
  return anyNode(access.address, kUsesData, &Expr::isTooDeep);
}

} // namespace

Walker::Walker(Program &program, Function entry, Mode mode, FileFacts &facts, Coverage &coverage)
    : program_(program), layout_(program.layout), entry_(entry), mode_(mode), facts_(facts),
      coverage_(coverage), state_{Memory(onDevice() ? Op::Data : Op::Unknown)},
      seed_(hashText(program.keyOf(entry))) {}

void Walker::run() {
  frames_.push_back({.function = entry_, .self = unknown(Type::Pointer)});
  frames_.back().result = newObject(entry_);
  bindEntryParameters();
  walkBody(entry_);

  const Location location = program_.file.sources.locate(entry_->getLocation());
  if (hitLimit_)
    facts_.skipped.push_back({location, "part of '" + program_.nameOf(entry_) +
                                            "' is too large or too deeply nested to follow"});
  if (!onDevice())
    return;
  if (const auto cut = llvm::find_if(kernel_.accesses, isCutShort); cut != kernel_.accesses.end())
    facts_.skipped.push_back({cut->location, "this address takes more than " +
                                                 std::to_string(Expr::kMaxDepth) +
                                                 " operations in a row"});
  for (Access &access : kernel_.accesses)
    access.space = spaceOf(access.address);
  finishEvents();
  describeKernel(program_, entry_, kernel_);
  facts_.kernels.push_back(std::move(kernel_));
}

void Walker::bindEntryParameters() {
  for (const auto [index, parameter] : llvm::enumerate(entry_->parameters())) {
    Expr address = newObject(parameter);
    names_[parameter->getName()].push_back(parameter);
    if (parameter->getType()->isReferenceType()) {
      const Expr referent = newObject(parameter->getTypeSourceInfo());
      write(address, referent, 8);
      address = referent;
    }
    if (parameter->isInvalidDecl())
      continue;
    fill(address, parameter->getType().getNonReferenceType(), parameter->getNameAsString(),
         [&](const Scalar &scalar, const std::string &name) {
           return Expr::leaf(onDevice() ? Op::Param : Op::Input, scalar.type,
                             slot(static_cast<int64_t>(index), scalar.offset), name);
         });
  }
}

uint64_t Walker::nextId() { return mixHash(seed_, ++ids_); }

Expr Walker::unknown(Type type) {
  return Expr::leaf(onDevice() ? Op::Data : Op::Unknown, type, static_cast<int64_t>(nextId()));
}

Expr Walker::unknown(clang::QualType type) {
  if (const std::optional<Type> scalar = layout_.scalarType(type))
    return unknown(*scalar);
  return Expr::leaf(Op::Object, Type::Pointer, static_cast<int64_t>(nextId()));
}

bool Walker::step() {
  const bool allowed = ++steps_ <= kMaxSteps && nesting_ <= kMaxNesting &&
                       loops_.size() <= kMaxLoops &&
                       (!onDevice() || state_.path.size() <= kMaxDeviceConditions);
  hitLimit_ |= !allowed;
  return allowed;
}

void Walker::join(State other) { state_.merge(std::move(other), unknown(Type::Bool)); }

Location Walker::locate(const clang::Stmt &node) const {
  const SourceMap &sources = program_.file.sources;
  if (sources.isUser(node.getBeginLoc()))
    return sources.locate(node.getSourceRange());
  for (const Frame &frame : llvm::reverse(frames_))
    if (frame.call.isValid())
      return frame.call;
  return sources.locate(entry_->getLocation());
}

std::vector<Location> Walker::callChain() const {
  std::vector<Location> chain;
  for (const Frame &frame : frames_)
    if (frame.call.isValid() && program_.file.sources.isUser(frame.function->getLocation()))
      chain.push_back(frame.call);
  return chain;
}

Context Walker::context() const { return {allOf(state_.path), loops_}; }

} // namespace cudalaunch
