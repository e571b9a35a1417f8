#include "lint/extract/Layout.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

namespace cudalaunch {
namespace {

constexpr size_t kMaxScalars = 96;
constexpr uint64_t kMaxArrayScalars = 32;

bool isSound(const clang::RecordDecl *record) {
  record = record ? record->getDefinition() : nullptr;
  return record && !record->isInvalidDecl() && !record->isDependentType() &&
         record->isCompleteDefinition();
}

bool isSound(clang::QualType type) {
  if (type.isNull() || type->isDependentType() || type->containsErrors() ||
      type->isUndeducedType() || type->isPlaceholderType())
    return false;
  for (const auto *alias = type->getAs<clang::TypedefType>(); alias;
       alias = alias->desugar()->getAs<clang::TypedefType>())
    if (alias->getDecl()->isInvalidDecl())
      return false;
  if (const clang::ArrayType *array = type->getAsArrayTypeUnsafe())
    return isSound(array->getElementType());
  return !type->isRecordType() || isSound(type->getAsRecordDecl());
}

} // namespace

int64_t Layout::sizeOf(clang::QualType type) const {
  if (!isSound(type) || type->isIncompleteType() || type->isFunctionType() ||
      !type->isConstantSizeType())
    return 0;
  return type->isReferenceType() ? 8 : context_.getTypeSizeInChars(type).getQuantity();
}

int Layout::widthOf(clang::QualType type) const {
  const int64_t size = sizeOf(type);
  if (size == 0)
    return 0;
  return static_cast<int>(
      std::min({size, context_.getTypeAlignInChars(type).getQuantity(), int64_t{16}}));
}

std::optional<Type> Layout::scalarType(clang::QualType type) const {
  if (type.isNull() || type->isDependentType())
    return std::nullopt;
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType())
    return Type::Pointer;
  if (type->isBooleanType())
    return Type::Bool;
  if (type->isRealFloatingType())
    return Type::Float;
  if (!type->isIntegralOrEnumerationType())
    return std::nullopt;
  const bool sign = type->isSignedIntegerOrEnumerationType();
  switch (context_.getTypeSize(type)) {
  case 8:
    return sign ? Type::I8 : Type::U8;
  case 16:
    return sign ? Type::I16 : Type::U16;
  case 32:
    return sign ? Type::I32 : Type::U32;
  default:
    return sign ? Type::I64 : Type::U64;
  }
}

std::optional<int64_t> Layout::offsetOf(const clang::FieldDecl &field) const {
  if (field.isBitField() || !isSound(field.getParent()))
    return std::nullopt;
  return static_cast<int64_t>(context_.getFieldOffset(&field) / 8);
}

std::optional<int64_t> Layout::offsetOf(const clang::CXXRecordDecl *derived,
                                        clang::QualType base) const {
  const clang::CXXRecordDecl *record = base->getAsCXXRecordDecl();
  if (!isSound(derived) || !isSound(record))
    return std::nullopt;
  for (const clang::CXXBaseSpecifier &direct : derived->getDefinition()->bases())
    if (!direct.isVirtual() && context_.hasSameUnqualifiedType(direct.getType(), base))
      return context_.getASTRecordLayout(derived).getBaseClassOffset(record).getQuantity();
  return std::nullopt;
}

void Layout::flatten(clang::QualType type, int64_t offset, const std::string &path,
                     std::vector<Scalar> &scalars) const {
  const int64_t size = sizeOf(type);
  if (size == 0 || scalars.size() >= kMaxScalars)
    return;
  if (const std::optional<Type> scalar = scalarType(type)) {
    scalars.push_back({offset, *scalar, static_cast<int>(size), path, type});
  } else if (const clang::ConstantArrayType *array = context_.getAsConstantArrayType(type)) {
    const uint64_t count = array->getZExtSize();
    for (uint64_t i = 0; i < count && count <= kMaxArrayScalars; ++i)
      flatten(array->getElementType(), offset + static_cast<int64_t>(i * (size / count)),
              path + "[" + std::to_string(i) + "]", scalars);
  } else if (const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl()) {
    for (const clang::CXXBaseSpecifier &base : record->bases())
      if (const std::optional<int64_t> at = offsetOf(record, base.getType()))
        flatten(base.getType(), offset + *at, path, scalars);
    const clang::LambdaCapture *capture = record->isLambda() ? record->captures_begin() : nullptr;
    for (const clang::FieldDecl *field : record->fields()) {
      // A closure's fields have no names of their own.
      const clang::NamedDecl *named =
          capture && capture->capturesVariable()
              ? static_cast<const clang::NamedDecl *>(capture->getCapturedVar())
              : field;
      capture += capture ? 1 : 0;
      if (const std::optional<int64_t> at = offsetOf(*field))
        flatten(field->getType(), offset + *at, path + "." + named->getNameAsString(), scalars);
      if (record->isUnion())
        break;
    }
  }
}

const std::vector<Scalar> &Layout::scalarsOf(clang::QualType type) {
  const auto [entry, added] = scalars_.try_emplace(type.getTypePtrOrNull());
  if (added)
    flatten(type, 0, "", entry->second);
  return entry->second;
}

bool Layout::isAllScalars(clang::QualType type) {
  if (sizeOf(type) == 0 || scalarsOf(type).size() >= kMaxScalars)
    return false;
  if (const clang::ConstantArrayType *array = context_.getAsConstantArrayType(type))
    return array->getZExtSize() <= kMaxArrayScalars && isAllScalars(array->getElementType());
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record)
    return scalarType(type).has_value();
  return !record->isUnion() &&
         llvm::all_of(record->bases(),
                      [&](const clang::CXXBaseSpecifier &base) {
                        return !base.isVirtual() && isAllScalars(base.getType());
                      }) &&
         llvm::all_of(record->fields(), [&](const clang::FieldDecl *field) {
           return !field->isBitField() && isAllScalars(field->getType());
         });
}

bool livesIn(const clang::Decl &variable, llvm::StringRef space) {
  // A toolkit's header that is found beside the stand-ins brings back Clang's own attributes.
  const auto isOwn = [&](const clang::Attr *mark) {
    return llvm::isa<clang::CUDASharedAttr, clang::CUDAConstantAttr, clang::CUDADeviceAttr>(mark) &&
           !mark->isImplicit() && mark->getSpelling() == space;
  };
  return (llvm::isa<clang::VarDecl>(variable) && llvm::any_of(variable.attrs(), isOwn)) ||
         llvm::any_of(
             variable.specific_attrs<clang::AnnotateAttr>(),
             [&](const clang::AnnotateAttr *mark) { return mark->getAnnotation() == space; });
}

} // namespace cudalaunch
