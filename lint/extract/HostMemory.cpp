#include "lint/extract/HostMemory.h"

#include "lint/extract/Walker.h"

#include <clang/AST/DeclTemplate.h>

namespace cudalaunch {

void HostMemory::add(const Expr &pointer, const clang::Expr &where, std::string message) {
  allocations_.emplace(rootOf(pointer), Remark{w_.locate(where), std::move(message)});
}

void HostMemory::addElements(const Expr &pointer, const CallSite &call) {
  const auto *container =
      llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(call.callee->getDeclContext());
  const clang::TemplateArgument *last =
      container ? &container->getTemplateArgs().asArray().back() : nullptr;
  const clang::CXXRecordDecl *allocator = last && last->getKind() == clang::TemplateArgument::Type
                                              ? last->getAsType()->getAsCXXRecordDecl()
                                              : nullptr;
  if (!allocator || !allocator->isInStdNamespace() || allocator->getName() != "allocator" ||
      rootOf(pointer).op() != Op::Unknown || allocations_.contains(rootOf(pointer)))
    return;
  add(pointer, call.expression, "these are the elements of a std::vector");
  elements_.insert(rootOf(pointer));
}

void HostMemory::noteCall(const CallSite &call) {
  const auto *registers = meaningAs<lib::HostRegistration>(call.meaning);
  if (!registers && call.callee && !w_.program.file.sources.isUser(call.callee->getLocation()))
    return;
  for (const Argument &argument : call.arguments) {
    const Expr root = rootOf(argument.value);
    // Each call of `data()` gives another unknown.
    if (registers && &argument - call.arguments.data() == registers->pointer &&
        (!describe(root) || elements_.contains(root)))
      mayAllBeRegistered_ = true;
    registered_.insert(root);
  }
  if (const Function definition = call.callee ? w_.program.definitionOf(call.callee) : nullptr)
    for (const Function reached : w_.program.reachableFrom(definition))
      mayAllBeRegistered_ |=
          llvm::any_of(w_.program.summaryOf(reached).mentions, [&](Function callee) {
            return meaningAs<lib::HostRegistration>(w_.program.meaningOf(callee)) != nullptr;
          });
}

std::optional<Remark> HostMemory::describe(const Expr &root) const {
  if (const auto found = allocations_.find(root); found != allocations_.end())
    return found->second;
  const clang::VarDecl *variable = w_.variableAt(root);
  for (const clang::VarDecl *global : w_.program.globals())
    if (!variable && root.op() == Op::Object && w_.objectFor(global->getCanonicalDecl()) == root)
      variable = global;
  if (!variable || variable->isInvalidDecl() || variable->getType()->isReferenceType() ||
      livesIn(*variable, "managed"))
    return std::nullopt;
  return Remark{w_.program.file.sources.locate(variable->getLocation()),
                livesIn(*variable, "device") || livesIn(*variable, "constant")
                    ? "host code gets this variable's device address from cudaGetSymbolAddress"
                    : "it points into this host variable"};
}

std::map<int64_t, Remark> HostMemory::among(const std::map<int64_t, Expr> &arguments) const {
  std::map<int64_t, Remark> found;
  for (const auto &[slot, argument] : arguments)
    if (argument.type() == Type::Pointer && !mayAllBeRegistered_ &&
        !registered_.contains(rootOf(argument)))
      if (std::optional<Remark> remark = describe(rootOf(argument)))
        found.emplace(slot, std::move(*remark));
  return found;
}

} // namespace cudalaunch
