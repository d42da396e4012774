#include "frontend/stage_signatures.hpp"

#include <functional>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

#include "frontend/attributes.hpp"
#include "frontend/signatures.hpp"
#include "frontend/types.hpp"

namespace amrcc {

using namespace clang;

namespace {

/// The one type of all numbers in `type`. Null if there is no such type, or if there are gaps between them.
QualType sole_number_type(QualType type, const ASTContext& context) {
  const QualType element = context.getBaseElementType(type).getCanonicalType();
  const CXXRecordDecl* record = element->getAsCXXRecordDecl();
  if (record == nullptr)
    return element->isBuiltinType() && element->isArithmeticType() && !element.hasQualifiers() &&
                   llvm::is_contained({32U, 64U}, context.getTypeSize(element))
               ? element
               : QualType();
  if (record->isUnion() || record->getNumBases() > 0 || !record->hasDefaultConstructor() ||
      !record->isTriviallyCopyable())
    return {};
  QualType sole;
  std::uint64_t bits = 0;
  for (const FieldDecl* field : record->fields()) {
    const QualType number = field->isBitField() ? QualType() : sole_number_type(field->getType(), context);
    if (number.isNull() || (!sole.isNull() && sole != number)) return {};
    sole = number;
    bits += context.getTypeSize(field->getType());
  }
  return bits == context.getTypeSize(element) ? sole : QualType();
}

}  // namespace

const FunctionDecl& as_written(const FunctionDecl& function) {
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  return *(pattern != nullptr ? pattern : &function)->getDefinition();
}

std::vector<unsigned> integer_template_parameters(const FunctionDecl& written) {
  std::vector<unsigned> numbers;
  const FunctionTemplateDecl* generic = written.getDescribedFunctionTemplate();
  for (unsigned number = 0; generic != nullptr && number < generic->getTemplateParameters()->size(); ++number)
    if (const auto* value = dyn_cast<NonTypeTemplateParmDecl>(generic->getTemplateParameters()->getParam(number));
        value != nullptr && !value->getName().empty() && value->getType()->isIntegralOrEnumerationType())
      numbers.push_back(number);
  return numbers;
}

unsigned first_input(const FunctionDecl& function) {
  for (unsigned number = 0; number < function.getNumParams(); ++number) {
    const ParmVarDecl& parameter = *function.getParamDecl(number);
    const auto known = as_library_class(parameter.getType().getNonReferenceType()->getAsCXXRecordDecl());
    if (known && known->kind == Parameter::Kind::in && !parameter.getName().empty()) return number;
  }
  throw Refusal{{function.getLocation(),
                 "a stage or a flux needs an amr::In parameter with a name, because it is computed at the point to "
                 "which the first one is shifted"}};
}

std::vector<std::int64_t> integer_template_arguments(const FunctionDecl& function) {
  std::vector<std::int64_t> values;
  for (const unsigned number : integer_template_parameters(as_written(function)))
    values.push_back(function.getTemplateSpecializationArgs()->get(number).getAsIntegral().getExtValue());
  return values;
}

Stage describe_stage(const FunctionDecl& function) {
  const ASTContext& context = function.getASTContext();
  const FunctionDecl& written = as_written(function);
  const auto refuse = [&](const char* text) { throw Refusal{{written.getLocation(), text}}; };
  const QualType number = sole_number_type(function.getReturnType().getUnqualifiedType(), context);
  if (number.isNull() || context.getTypeAlign(function.getReturnType()) != context.getTypeSize(number))
    refuse("a stage or a flux returns a number, or a std::array or plain struct of numbers of one type");
  if (helper_role(function) == HelperRole::flux && !number->isRealFloatingType())
    refuse("a flux must return floats or doubles");
  if (written.isTemplated() && written.getReturnType()->getContainedDeducedType() != nullptr)
    refuse("a stage or a flux that is a template must name its return type");
  if (function.getIdentifier() == nullptr || function.isVariadic() ||
      llvm::any_of(written.parameters(), std::mem_fn(&ParmVarDecl::isParameterPack)))
    refuse("a stage or a flux cannot be an operator, or variadic");

  Stage stage;
  stage.definition = written.getLocation().getRawEncoding();
  stage.name = spell_name(function);
  stage.result_type = spell_type(function.getReturnType(), context);
  stage.number_type = spell_type(number, context);
  stage.number_bytes = context.getTypeSizeInChars(number).getQuantity();
  stage.numbers = context.getTypeSizeInChars(function.getReturnType()).getQuantity() / stage.number_bytes;
  return stage;
}

}  // namespace amrcc
