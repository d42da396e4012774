#include <algorithm>
#include <set>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <fmt/format.h>

#include "frontend/attributes.hpp"
#include "frontend/signatures.hpp"
#include "frontend/stage_signatures.hpp"

namespace amrcc {

using namespace clang;

namespace {

const FunctionDecl& as_written(const FunctionDecl& function) {
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  return *(pattern != nullptr ? pattern : &function)->getDefinition();
}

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

/// The named template parameters that are integers, by position.
std::vector<unsigned> integer_template_parameters(const FunctionDecl& written) {
  std::vector<unsigned> numbers;
  const FunctionTemplateDecl* generic = written.getDescribedFunctionTemplate();
  for (unsigned number = 0; generic != nullptr && number < generic->getTemplateParameters()->size(); ++number)
    if (const auto* value = dyn_cast<NonTypeTemplateParmDecl>(generic->getTemplateParameters()->getParam(number));
        value != nullptr && !value->getName().empty() && value->getType()->isIntegralOrEnumerationType())
      numbers.push_back(number);
  return numbers;
}

}  // namespace

unsigned first_input(const FunctionDecl& function) {
  for (unsigned number = 0; number < function.getNumParams(); ++number) {
    const ParmVarDecl& parameter = *function.getParamDecl(number);
    const auto known = as_library_class(parameter.getType().getNonReferenceType()->getAsCXXRecordDecl());
    if (known && known->kind == Parameter::Kind::in && !parameter.getName().empty()) return number;
  }
  throw Refusal{{function.getLocation(), "a stage or a flux needs a named amr::In, which tells where it is computed"}};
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
    refuse("a flux is made of floats or doubles");
  if (written.isTemplated() && written.getReturnType()->getContainedDeducedType() != nullptr)
    refuse("a stage or a flux that is a template must name its return type");
  if (function.getIdentifier() == nullptr || function.isVariadic() ||
      llvm::any_of(written.parameters(), std::mem_fn(&ParmVarDecl::isParameterPack)))
    refuse("a stage or a flux cannot be an operator, or variadic");

  Stage stage;
  stage.definition = written.getLocation().getRawEncoding();
  stage.name = spell_name(function);
  stage.invocation = "(" + stage.name + ")";
  stage.result_type = spell_type(function.getReturnType(), context);
  stage.number_type = spell_type(number, context);
  stage.number_bytes = context.getTypeSizeInChars(number).getQuantity();
  stage.numbers = context.getTypeSizeInChars(function.getReturnType()).getQuantity() / stage.number_bytes;
  return stage;
}

void open_stages(const TokenLog& tokens, std::span<const Uses> uses, KernelFile& file, TokenLog::Edits& edits) {
  std::map<std::uint32_t, int> numbers;
  std::set<std::uint32_t> deferring;
  std::set<std::pair<std::uint32_t, std::uint32_t>> divisors;
  std::size_t most = 0;
  for (Function& function : file.functions) {
    most = std::max(most, function.stages.size());
    for (Stage& stage : function.stages) {
      stage.function = numbers.try_emplace(stage.definition, numbers.size()).first->second;
      if (stage.defers_checks) deferring.insert(stage.definition);
      divisors.insert(stage.divisors.begin(), stage.divisors.end());
    }
  }
  for (const auto& [first, last] : divisors) {
    const auto opening = tokens.find(SourceLocation::getFromRawEncoding(first));
    const auto closing = tokens.find(SourceLocation::getFromRawEncoding(last));
    if (!opening || !closing) continue;
    edits[*opening].before += " ::amr::detail::nonzero(";
    edits[*closing].after += ")";
  }

  for (const Uses& of_one : uses)
    for (const FunctionDecl* function : of_one.functions) {
      if (helper_role(*function) == HelperRole::none) continue;
      const FunctionDecl& written = as_written(*function);
      const auto number = numbers.find(written.getLocation().getRawEncoding());
      if (number == numbers.end()) continue;
      if (number->second >= 64)
        throw Refusal{{written.getLocation(), "a kernel file may use at most 64 stages and fluxes"}};
      std::vector<llvm::StringRef> key;
      for (const ParmVarDecl* parameter : written.parameters())
        if (!parameter->getName().empty()) key.push_back(parameter->getName());
      for (const unsigned position : integer_template_parameters(written))
        key.push_back(written.getDescribedFunctionTemplate()->getTemplateParameters()->getParam(position)->getName());
      const std::string type = written.isTemplated()
                                   ? tokens.spell(written.getFunctionTypeLoc().getReturnLoc().getSourceRange())
                                   : spell_type(written.getReturnType(), written.getASTContext());
      const std::string first = written.getParamDecl(first_input(*function))->getName().str();
      const std::string is_staged = fmt::format("::amr::detail::Staging::is_staged({}, {})", number->second, first);
      const std::string result = fmt::format("::amr::detail::Staging::result<{}, {}>({}, {}, {})", type, most,
                                             number->second, first, llvm::join(key, ", "));
      std::string& opening = edits[*tokens.find(written.getBody()->getBeginLoc())].after;
      opening = fmt::format(" if ({}) return {};", is_staged, result);
      if (!deferring.contains(number->first)) continue;
      // Where it is really called, the body runs again. All but its checks folds away.
      opening = fmt::format(" const auto {}body = [&]() AMR_DETAIL_INLINED_LAMBDA -> {} {{", file.private_prefix, type);
      edits[*tokens.find(written.getBody()->getEndLoc())].before =
          fmt::format("}}; if (!{1}) return {0}body(); const auto {0}found = {2}; {0}body(); return {0}found; ",
                      file.private_prefix, is_staged, result);
    }
}

}  // namespace amrcc
