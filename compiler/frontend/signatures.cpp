#include "frontend/signatures.hpp"

#include <algorithm>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/SetVector.h>
#include <amr/table.hpp>

#include "frontend/attributes.hpp"
#include "frontend/clang_versions.hpp"
#include "frontend/columns.hpp"
#include "frontend/constants.hpp"
#include "frontend/particles.hpp"
#include "frontend/types.hpp"
#include "frontend/value_bytes.hpp"
#include "frontend/value_types.hpp"

namespace amrcc {

using namespace clang;

namespace {

PrintingPolicy printing_policy(const ASTContext& context) {
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  print_canonically(policy);
  return policy;
}

void check_nameable(QualType type, SourceLocation place) {
  const TagDecl* tag = type->getAsTagDecl();
  if (tag != nullptr && !tag->hasNameForLinkage())
    throw Refusal{{place, "a kernel's types must have names: use a struct in place of a lambda"}};
}

void check_value(const ParmVarDecl& declared, const std::string& name, bool is_carried) {
  const QualType type = declared.getType().getNonReferenceType();
  const auto refuse = [&](const std::string& cause, const char* fix, SourceLocation place = {}) {
    throw Refusal{{declared.getLocation(), fmt::format("the host cannot pass '{}' to a kernel: {}", name, cause)},
                  {{place.isValid() ? place : declared.getLocation(), fix}}};
  };
  if (declared.getType()->isReferenceType() && !type.isConstQualified() && !is_carried)
    refuse(
        "every point gets its own copy, so a change through this reference would be lost",
        "take it by value or by const reference, or a particle as an amr::Particle; a reduction can return a result");
  if (type->isIncompleteType() || !type.isTriviallyCopyableType(declared.getASTContext()))
    refuse(fmt::format("its type '{}' is not trivially copyable", type.getAsString()),
           "pass numbers, a std::array or a plain struct. Take a vector as an amr::Table, and a field as an amr::In, "
           "amr::Out or amr::InOut");
  if (type->isArrayType()) refuse("it is a built-in array", "use a std::array");
  if (holds_pointer(type))
    refuse("it holds a pointer or a reference, or refers to a field",
           "pass values, and each field as a parameter of its own");
  if (const CXXRecordDecl* packed = find_packed_by_pragma(type))
    refuse(
        fmt::format("'#pragma pack' lays out '{}', and a kernel's copy of it has no pragmas", packed->getName().str()),
        "remove the pragma, or write 'struct [[gnu::packed]]' in its place", packed->getLocation());
  check_nameable(type, declared.getLocation());
}

/// From whichever declaration has it.
std::string default_value(const FunctionDecl& function, unsigned number, const TokenLog& tokens) {
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  for (const FunctionDecl* declaration : (pattern != nullptr ? pattern : &function)->redecls())
    if (number < declaration->getNumParams() && declaration->getParamDecl(number)->hasDefaultArg()) {
      const SourceRange range = declaration->getParamDecl(number)->getDefaultArgRange();
      const auto first = tokens.find(range.getBegin());
      const auto last = tokens.find(range.getEnd());
      // The range of a default that is made by a constructor starts at its `=`.
      return first && last ? tokens.spell(*first + (tokens[*first].is(tok::equal) ? 1 : 0), *last) : "";
    }
  return "";
}

std::string parameter_name(const FunctionDecl& function, unsigned number) {
  if (!function.getParamDecl(number)->getName().empty()) return function.getParamDecl(number)->getNameAsString();
  std::string name = fmt::format("unnamed_{}", number);
  while (llvm::any_of(function.parameters(), [&](const ParmVarDecl* other) { return other->getName() == name; }))
    name += 'x';
  return name;
}

void describe_table(const ParmVarDecl& declared, QualType entry, Parameter& parameter, ValueTypes& types) {
  const ASTContext& context = declared.getASTContext();
  if (entry->isIncompleteType() || entry->isArrayType() || holds_pointer(entry) ||
      find_packed_by_pragma(entry) != nullptr)
    throw Refusal{
        {declared.getLocation(), fmt::format("the table '{}' cannot hold a '{}'", parameter.name, entry.getAsString())},
        {{declared.getLocation(), "use numbers, a std::array, or a plain struct without pointers or '#pragma pack'"}}};
  check_nameable(entry, declared.getLocation());
  parameter.element_type = spell_type(entry, context);
  parameter.host_type =
      fmt::format("::std::span<const {}{}>", entry->getAsTagDecl() != nullptr ? "::" : "", parameter.element_type);
  parameter.entry_bytes = context.getTypeSizeInChars(entry).getQuantity();
  parameter.value_bytes = find_value_bytes(entry, context);
  parameter.value_type = types.add(entry, context);
  parameter.size = sizeof(amr::detail::TableView);
  parameter.alignment = alignof(amr::detail::TableView);
}

void describe_struct_of_particle(const ParmVarDecl& declared, QualType type, Parameter& parameter, ValueTypes& types) {
  const ASTContext& context = declared.getASTContext();
  check_members_of_particle(declared, spell_type(type, context), type);
  if (type->isIncompleteType() || !type->isRecordType() || !type.isTriviallyCopyableType(context) ||
      find_packed_by_pragma(type) != nullptr)
    throw Refusal{{declared.getLocation(), fmt::format("'{}' cannot be a particle", spell_type(type, context))},
                  {{declared.getLocation(), "use a plain struct of numbers, without '#pragma pack'"}}};
  check_nameable(type, declared.getLocation());
  parameter.kind = Parameter::Kind::particle;
  parameter.is_constant = type.isConstQualified();
  parameter.element_type = spell_type(type, context);
  parameter.host_type = "::" + parameter.element_type;
  parameter.size = context.getTypeSizeInChars(type).getQuantity();
  parameter.alignment = context.getTypeAlignInChars(type).getQuantity();
  parameter.value_type = types.add(type, context);
  describe_particle(declared, types.all(), parameter);
}

Parameter describe_parameter(const FunctionDecl& function, unsigned number, Role role, const TokenLog& tokens,
                             ValueTypes& types) {
  const ASTContext& context = function.getASTContext();
  const ParmVarDecl& declared = *function.getParamDecl(number);
  const QualType type = declared.getType().getNonReferenceType();
  Parameter parameter;
  parameter.name = parameter_name(function, number);
  parameter.type = spell_type(type, context);
  if (declared.getType()->isRValueReferenceType())
    throw Refusal{{declared.getLocation(), "a kernel must take its parameters by value or by const reference"}};
  if (const auto known = as_library_class(type->getAsCXXRecordDecl())) {
    parameter.dimensions = known->dimensions;
    parameter.kind = known->kind;
    if (!parameter.is_field()) return parameter;
    parameter.element_type = spell_type(known->element, context);
    const auto [scalar, count] = array_shape(known->element);
    if (count > most_numbers)
      throw Refusal{{declared.getLocation(), fmt::format("a field has at most {} components", most_numbers)}};
    parameter.size = context.getTypeSizeInChars(scalar).getQuantity();
    parameter.components.resize(count);
    parameter.value_type = types.add(known->element, context);
    return parameter;
  }
  if (const auto known = as_particle_class(type->getAsCXXRecordDecl())) {
    parameter.kind = known->kind;
    parameter.dimensions = known->dimensions;
    parameter.element_type = spell_type(known->element, context);
    if (known->kind == Parameter::Kind::particle)
      describe_struct_of_particle(declared, known->element, parameter, types);
    else
      parameter.value_type = types.add(known->element, context);
    return parameter;
  }
  if (const QualType entry = entry_of_table(type->getAsCXXRecordDecl()); !entry.isNull()) {
    describe_table(declared, entry, parameter, types);
    return parameter;
  }
  check_value(declared, parameter.name, number == 0 && marches(role));
  parameter.host_type = (type->getAsTagDecl() != nullptr ? "::" : "") + parameter.type;
  parameter.size = context.getTypeSizeInChars(type).getQuantity();
  parameter.alignment = context.getTypeAlignInChars(type).getQuantity();
  parameter.value_bytes = find_value_bytes(type, context);
  parameter.value_type = types.add(type, context);
  parameter.default_value = default_value(function, number, tokens);
  return parameter;
}

std::vector<TemplateParameter> describe_template(const FunctionDecl& function, const TokenLog& tokens) {
  const ASTContext& context = function.getASTContext();
  std::vector<TemplateParameter> described;
  if (function.getPrimaryTemplate() == nullptr) return described;
  const TemplateParameterList& parameters =
      *function.getPrimaryTemplate()->getMostRecentDecl()->getTemplateParameters();
  for (unsigned number = 0; number < parameters.size(); ++number) {
    const NamedDecl& declared = *parameters.getParam(number);
    const TemplateArgument& argument = function.getTemplateSpecializationArgs()->get(number);
    if (declared.isTemplateParameterPack() || isa<TemplateTemplateParmDecl>(declared))
      throw Refusal{{declared.getLocation(), "a kernel's template parameters must be single types or values"}};
    TemplateParameter& parameter = described.emplace_back();
    parameter.name = declared.getName().empty() || declared.isImplicit() ? fmt::format("Unnamed{}", number)
                                                                         : declared.getNameAsString();
    if (const auto* type = dyn_cast<TemplateTypeParmDecl>(&declared)) {
      check_nameable(argument.getAsType(), function.getPointOfInstantiation());
      parameter.argument = argument.getAsType().getCanonicalType().getAsString(printing_policy(context));
      if (type->hasDefaultArgument())
        parameter.default_argument = tokens.spell(type->getDefaultArgument().getSourceRange());
      continue;
    }
    llvm::raw_string_ostream stream(parameter.argument);
    argument.print(printing_policy(context), stream, /*IncludeType=*/true);
    const QualType type = argument.getNonTypeTemplateArgumentType();
    parameter.value_type = type->isPointerType() || type->isReferenceType() ? "auto" : spell_type(type, context);
    if (const auto* value = cast<NonTypeTemplateParmDecl>(&declared); value->hasDefaultArgument())
      parameter.default_argument = tokens.spell(value->getDefaultArgument().getSourceRange());
  }
  return described;
}

void check_prolongation_or_restriction(const FunctionDecl& declaration, const Function& function) {
  const auto& parameters = function.parameters;
  const bool prolongs = function.role == Role::prolong;
  const bool fits =
      !parameters.empty() && parameters[0].kind == Parameter::Kind::in &&
      parameters[0].element_type == function.result_type &&
      (parameters.size() == 1 || (prolongs && parameters.size() == 2 && parameters[1].kind == Parameter::Kind::child));
  if (!fits)
    throw Refusal{{declaration.getLocation(),
                   prolongs ? "a prolongation has the form 'T f(amr::In<T, D> coarse, amr::Child<D> child)'"
                            : "a restriction has the form 'T f(amr::In<T, D> fine)'"}};
}

void check_kernel(const FunctionDecl& declaration, const Function& function) {
  const auto refuse = [&](const char* text) { throw Refusal{{declaration.getLocation(), text}}; };
  if (std::ranges::count(function.parameters, Parameter::Kind::child, &Parameter::kind) > 0)
    refuse("only an [[amr::prolong]] function takes an amr::Child");
  if (function.dimensions == 0) refuse("a kernel needs a field or an amr::Point, to tell whether it is 2D or 3D");
  const ASTContext& context = declaration.getASTContext();
  const auto [scalar, count] = array_shape(declaration.getReturnType());
  if (marches(function.role)) {
    if (!scalar->isVoidType())
      refuse("a column's function returns void, and may write its result to a field on the surface");
  } else if (function.role == Role::kernel) {
    if (!scalar->isVoidType())
      refuse("an [[amr::kernel]] returns void; [[amr::sum]], [[amr::min]] and [[amr::max]] return values");
  } else if (function.role == Role::red_black) {
    const Parameter& swept = function.parameters.front();
    if (swept.kind != Parameter::Kind::in || swept.on_surface || swept.element_type != function.result_type)
      refuse("an [[amr::red_black]] function has the form 'T f(amr::In<T, D> u, ...)', and returns the new value of u");
  } else if (function.role == Role::boundary) {
    const bool is_number = is_real(scalar) || (scalar->isSignedIntegerType() && !scalar->isEnumeralType() &&
                                               llvm::is_contained({32U, 64U}, context.getTypeSize(scalar)));
    if (!is_number || count < 1)
      refuse("an [[amr::boundary]] function must return the value of the boundary condition, in the type of its field");
    if (std::ranges::any_of(function.parameters, &Parameter::is_written))
      refuse("an [[amr::boundary]] function sets only the boundary condition, so it takes no amr::Out or amr::InOut");
  } else if (function.role == Role::tag) {
    if (function.result_type != "amr::Tag") refuse("an [[amr::tag]] function returns amr::Tag");
  } else {
    const bool is_integer = scalar->isIntegerType() && !scalar->isEnumeralType() && context.getTypeSize(scalar) <= 64;
    if (count < 1 || !(is_integer || is_real(scalar)))
      refuse("a reduction returns float, double, an integer, or a std::array of one of those");
    if (function.role == Role::sum && scalar->isBooleanType())
      refuse("a sum does not fit in a bool: return std::int64_t to count");
  }
}

std::vector<const FunctionDecl*> find_functions(const Outline& outline, const TokenLog& tokens) {
  llvm::SetVector<const FunctionDecl*> functions;
  const auto add = [&](const FunctionDecl* function) {
    functions.insert(function->getDefinition() != nullptr ? function->getDefinition() : function->getCanonicalDecl());
  };
  for (const Section& section : outline.sections())
    for (const Decl* declaration : section.declarations) {
      const FunctionDecl* function = declaration->getAsFunction();
      if (function == nullptr || !has_attributes(*function)) continue;
      const auto* generic = dyn_cast<FunctionTemplateDecl>(declaration);
      if (generic == nullptr) {
        add(function);
        continue;
      }
      bool instantiated = false;
      for (const FunctionDecl* instance : generic->specializations())
        if (llvm::is_contained({TSK_ExplicitInstantiationDefinition, TSK_ExplicitSpecialization},
                               instance->getTemplateSpecializationKind())) {
          add(instance);
          instantiated = true;
        }
      if (instantiated || !function->isThisDeclarationADefinition() || !tokens.in_kernel_file(section.first)) continue;
      DiagnosticsEngine& diagnostics = declaration->getASTContext().getDiagnostics();
      diagnostics.Report(function->getLocation(),
                         diagnostics.getCustomDiagID(DiagnosticsEngine::Warning,
                                                     "the host cannot call %0, since it has no explicit instantiation"))
          << function;
    }
  return {functions.begin(), functions.end()};
}

Function describe_signature(const FunctionDecl& declaration, const Attributes& attributes, const TokenLog& tokens,
                            ValueTypes& types) {
  const Role role = attributes.role;
  const ASTContext& context = declaration.getASTContext();
  const std::string name = declaration.getNameAsString();
  if (!declaration.hasBody())
    throw Refusal{
        {declaration.getLocation(), fmt::format("'{}' is not defined in this file", name)},
        {{declaration.getLocation(), "define it here or in a header, or give amrcc the file that defines it"}}};
  if (declaration.getIdentifier() == nullptr || declaration.isVariadic() || declaration.isConsteval() ||
      declaration.isExternC())
    throw Refusal{{declaration.getLocation(), "a kernel cannot be an operator, variadic, consteval or extern \"C\""}};

  Function function;
  function.role = role;
  function.stated_reach = attributes.reach;
  function.scope = scope_of(*declaration.getDeclContext());
  function.name = name;
  llvm::raw_string_ostream stream(function.full_name);
  declaration.printQualifiedName(stream, printing_policy(context));
  function.template_parameters = describe_template(declaration, tokens);
  std::vector<std::string> arguments;
  arguments.reserve(function.template_parameters.size());
  for (const TemplateParameter& parameter : function.template_parameters) arguments.push_back(parameter.argument);
  if (!arguments.empty()) function.full_name += fmt::format("<{}>", fmt::join(arguments, ", "));
  function.result_type = spell_type(declaration.getReturnType(), context);
  for (unsigned number = 0; number < declaration.getNumParams(); ++number)
    function.parameters.push_back(describe_parameter(declaration, number, role, tokens, types));
  check_particle_function(declaration, function);
  settle_dimensions(declaration, function);

  if (prolongs_or_restricts(role))
    check_prolongation_or_restriction(declaration, function);
  else
    check_kernel(declaration, function);
  function.comment = comment_on(declaration);
  if (!declaration.getReturnType()->isVoidType())
    function.result_value_type = types.add(declaration.getReturnType(), context);
  if (role == Role::red_black || role == Role::boundary) {
    const auto [scalar, count] = array_shape(declaration.getReturnType());
    function.result_number_bytes = context.getTypeSizeInChars(scalar).getQuantity();
    function.result_numbers = count;
  }
  if (role == Role::min || role == Role::max) {
    const auto [scalar, count] = array_shape(declaration.getReturnType());
    function.reduced_numbers = count;
    function.reduces_reals = scalar->isRealFloatingType();
  }
  return function;
}

}  // namespace

std::string spell_type(QualType type, const ASTContext& context) {
  return type.getCanonicalType().getUnqualifiedType().getAsString(printing_policy(context));
}

std::string spell_name(const NamedDecl& declaration) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  const PrintingPolicy policy = printing_policy(declaration.getASTContext());
  declaration.printQualifiedName(stream, policy);
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  if (const auto* arguments = function != nullptr ? function->getTemplateSpecializationArgs() : nullptr)
    printTemplateArgumentList(stream, arguments->asArray(), policy);
  return name;
}

void describe_signatures(Source& source, bool with_constants, KernelFile& file) {
  ValueTypes types(file.types);
  for (const FunctionDecl* declaration : find_functions(source.outline, *source.tokens))
    source.diagnostics.attempt(declaration, [&] {
      Function function = describe_signature(*declaration, read_attributes(*declaration), *source.tokens, types);
      if (marches(function.role)) describe_carried(*declaration, file.types, function);
      file.functions.push_back(std::move(function));
      source.functions.push_back(declaration);
    });
  if (with_constants) describe_constants(source.outline, types, file);
}

}  // namespace amrcc
