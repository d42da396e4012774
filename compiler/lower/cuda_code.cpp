#include "lower/cuda_code.hpp"

#include <map>
#include <set>

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

#include "analysis/reached.hpp"
#include "analysis/uses.hpp"
#include "lower/copies.hpp"

namespace amrcc {

using namespace clang;

namespace {

bool is_constant_expression(const ValueDecl& constant) {
  const auto* variable = dyn_cast<VarDecl>(&constant);
  return variable == nullptr || variable->isUsableInConstantExpressions(constant.getASTContext());
}

/// Whether `constexpr` can be put before its declaration, which must then declare nothing else.
bool may_be_constexpr(const VarDecl& variable, const TokenLog& tokens) {
  if (!variable.getDeclContext()->isFileContext() || variable.getPreviousDecl() != nullptr ||
      variable.getMostRecentDecl() != &variable || variable.getTemplateInstantiationPattern() != nullptr ||
      variable.hasAttr<ConstInitAttr>() || !variable.hasConstantInitialization() ||
      !variable.getType()->isLiteralType(variable.getASTContext()))
    return false;
  const auto name = tokens.find(variable.getLocation());
  const auto last = tokens.find(variable.getEndLoc());
  return name && last && !tokens[*name - 1].is(tok::comma) && tokens[*last + 1].is(tok::semi);
}

class DeviceEditor {
 public:
  DeviceEditor(const TokenLog& tokens, TokenEdits& edits, const KernelFile& file, Target& target)
      : tokens_(&tokens), edits_(&edits), file_(&file), target_(&target) {}

  void mark(const FunctionDecl& function) {
    if (isLambdaCallOperator(&function)) return mark_lambda(*cast<CXXMethodDecl>(function).getParent());
    const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
    for (const FunctionDecl* written : (pattern != nullptr ? pattern : &function)->redecls()) {
      const auto start = start_of_specifiers(*tokens_, *written);
      if (written->isImplicit() || written->isExplicitlyDefaulted() || !start || !marked_.insert(*start).second)
        continue;
      std::string& before = (*edits_)[*start].before;
      if (written->isThisDeclarationADefinition() && !written->hasAttr<NoInlineAttr>())
        before = written->isInlined() ? "AMR_DETAIL_INLINED " : "AMR_DETAIL_INLINED inline ";
      before.insert(0, "__host__ __device__ ");
    }
  }

  void redirect(const ConstantUse& use) {
    const auto first = tokens_->find(use.name->getBeginLoc());
    const auto last = tokens_->find(use.name->getEndLoc());
    if (!first || !last || !redirected_.insert(*first).second) return;
    const auto* variable = dyn_cast<VarDecl>(use.constant);
    bool is_constexpr = is_constant_expression(*use.constant);
    if (!is_constexpr && may_be_constexpr(*variable, *tokens_)) {
      (*edits_)[*start_of_specifiers(*tokens_, *variable)].before = "constexpr ";
      is_constexpr = true;
    }
    if (is_constexpr) show_to_nvcc(*use.constant);
    if (is_constexpr)
      edits_->wrap_inside(*first, *last,
                          fmt::format(" ::amr::detail::cuda::{}on_device<(", variable == nullptr ? "argument_" : ""),
                          ")>()");
    else
      edits_->wrap_inside(*first, *last, " AMR_DETAIL_MIRRORED(" + mirror(*variable) + ", ", ")");
    if (const auto* member = dyn_cast<MemberExpr>(use.name); member != nullptr && !member->isImplicitAccess())
      name_through_class(*member, *first);
  }

  /// CUDA lacks some library functions, and adds overloads to the global namespace that would win over others.
  void keep_meaning(const Meanings& calls) {
    const auto all = [&](auto has) {
      return llvm::all_of(calls, [&](const CallExpr* each) { return has(*each->getDirectCallee()); });
    };
    if (!all([&](const FunctionDecl& each) {
          return each.getIdentifier() != nullptr && !tokens_->find(each.getLocation());
        }))
      return;
    const CallExpr& call = *calls.front();
    const FunctionDecl& callee = *call.getDirectCallee();
    const auto* name = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
    if (callee.getName() == "hypot" && call.getNumArgs() == 3)
      replace_name(*tokens_, call, "::amr::detail::cuda::hypot", *edits_);
    else if (callee.isNoReturn() && !llvm::is_contained({"__assert_fail", "__builtin_unreachable"}, callee.getName()))
      replace_name(*tokens_, call, "::amr::detail::cuda::stop", *edits_);
    else if (llvm::is_contained({"min", "max"}, callee.getName()) && callee.isInStdNamespace() && name != nullptr &&
             !name->hasExplicitTemplateArgs())
      replace_name(*tokens_, call, "::std::" + callee.getNameAsString(), *edits_);
    else if (all([](const FunctionDecl& each) { return each.isExternC(); }))
      convert_arguments(calls);
  }

 private:
  /// An object is no constant, so `object.constant` must become `Class::constant`. `first` is the object's first token.
  void name_through_class(const MemberExpr& member, std::size_t first) {
    (*edits_)[first].before +=
        member.isArrow() ? "::std::remove_cvref_t<decltype(*" : "::std::remove_cvref_t<decltype(";
    (*edits_)[*tokens_->find(member.getOperatorLoc())].replacement = ")>::";
  }

  /// Opens each class that the full name of `named` passes through.
  void show_to_nvcc(const Decl& named) {
    if (const auto* variable = dyn_cast<VarTemplateSpecializationDecl>(&named))
      show_to_nvcc(variable->getTemplateArgs().asArray());
    if (const auto* record = dyn_cast<ClassTemplateSpecializationDecl>(&named))
      show_to_nvcc(record->getTemplateArgs().asArray());
    const auto* around = dyn_cast<CXXRecordDecl>(named.getDeclContext());
    if (around == nullptr || around->isLocalClass() != nullptr) return;
    const CXXRecordDecl* pattern = around->getTemplateInstantiationPattern();
    if (const auto brace = tokens_->find((pattern != nullptr ? pattern : around)->getBraceRange().getBegin()))
      (*edits_)[*brace].after = " AMR_DETAIL_SHOWS_CONSTANTS ";
    show_to_nvcc(*around);
  }

  void show_to_nvcc(ArrayRef<TemplateArgument> arguments) {
    for (const TemplateArgument& argument : arguments) {
      if (argument.getKind() == TemplateArgument::Pack) show_to_nvcc(argument.pack_elements());
      const QualType type = argument.getKind() == TemplateArgument::Type ? argument.getAsType()
                                                                         : argument.getNonTypeTemplateArgumentType();
      if (const TagDecl* tag = type.isNull() ? nullptr : type->getAsTagDecl()) show_to_nvcc(*tag);
    }
  }

  /// One inside a function is device code if that function is.
  void mark_lambda(const CXXRecordDecl& closure) {
    auto token = tokens_->find(closure.getLocation());
    if (!token || !marked_.insert(*token).second) return;
    for (int depth = 1; depth > 0;)
      depth += (*tokens_)[++*token].is(tok::l_square) ? 1 : ((*tokens_)[*token].is(tok::r_square) ? -1 : 0);
    if (!closure.getDeclContext()->isFunctionOrMethod()) (*edits_)[*token].after = " __host__ __device__ ";
    // nvcc heeds the attribute only after the parameters, and would otherwise leave a large lambda as a call.
    const CXXMethodDecl& call = *closure.getLambdaCallOperator();
    if (call.hasAttr<NoInlineAttr>()) return;
    const auto parenthesis = tokens_->find(call.getFunctionTypeLoc().getRParenLoc());
    if (parenthesis && (*tokens_)[*parenthesis].is(tok::r_paren))
      (*edits_)[*parenthesis].after += " AMR_DETAIL_INLINED_LAMBDA ";
    else if ((*tokens_)[*token + 1].is(tok::l_brace))
      (*edits_)[*token].after += "() AMR_DETAIL_INLINED_LAMBDA ";
  }

  /// C's `exp` takes a double, where CUDA's would keep a float.
  void convert_arguments(const Meanings& calls) {
    const CallExpr& call = *calls.front();
    for (unsigned number = 0; number < std::min(call.getNumArgs(), call.getDirectCallee()->getNumParams()); ++number) {
      const Expr& argument = *call.getArg(number);
      const auto first = tokens_->find(argument.getBeginLoc());
      const auto last = tokens_->find(argument.getEndLoc());
      const auto is_converted = [&](const CallExpr* each) {
        return !each->getArg(number)->IgnoreImpCasts()->getType()->isSpecificBuiltinType(BuiltinType::Double);
      };
      if (!argument.getType()->isSpecificBuiltinType(BuiltinType::Double) || !llvm::any_of(calls, is_converted) ||
          !first || !last || isa<InitListExpr>(argument.IgnoreImpCasts()) || (*tokens_)[*last + 1].is(tok::ellipsis))
        continue;
      edits_->wrap_outside(*first, *last, " static_cast<double>(", ")");
    }
  }

  std::string mirror(const VarDecl& variable) {
    const auto [found, is_new] = mirrors_.try_emplace(variable.getCanonicalDecl(), target_->mirrors.size());
    if (is_new) {
      const ASTContext& context = variable.getASTContext();
      PrintingPolicy policy = context.getPrintingPolicy();
      policy.SuppressUnwrittenScope = true;
      Mirror& made = target_->mirrors.emplace_back();
      made.name = fmt::format("{}mirror_{}", file_->private_prefix, found->second);
      llvm::raw_string_ostream stream(made.constant);
      variable.printQualifiedName(stream, policy);
      const QualType type = variable.getMostRecentDecl()->getType().getNonReferenceType();
      made.size = context.getTypeSizeInChars(type).getQuantity();
      made.alignment = context.getTypeAlignInChars(type).getQuantity();
    }
    return target_->mirrors[found->second].name;
  }

  const TokenLog* tokens_;
  TokenEdits* edits_;
  const KernelFile* file_;
  Target* target_;
  std::set<std::size_t> marked_;
  std::set<std::size_t> redirected_;
  std::map<const VarDecl*, std::size_t> mirrors_;
};

/// Whether the `::` at `at` stands for the global namespace. After a token that can end a class or a namespace, only
/// the tree can tell `a > ::b` from `A<T>::b`.
bool opens_a_name(const TokenLog& tokens, std::size_t at, const Reached& reached) {
  return at == 0 || !tokens[at - 1].isOneOf(tok::identifier, tok::greater, tok::greatergreater, tok::r_paren) ||
         reached.global_qualifiers.contains(tokens[at].getLocation());
}

/// The user's global names lie in a namespace of their own in CUDA source, so `::name` must lead there.
void qualify_global_names(const Source& source, const Reached& reached, TokenEdits& edits, const KernelFile& file) {
  if (source.functions.empty()) return;
  const TokenLog& tokens = *source.tokens;
  const TranslationUnitDecl& unit = *source.functions.front()->getTranslationUnitDecl();
  const auto is_users = [&](const NamedDecl* found) {
    const auto* space = dyn_cast<NamespaceDecl>(found);
    const auto* function = dyn_cast<FunctionDecl>(found);
    return (function == nullptr || function->getBuiltinID() == 0) &&
           tokens.find((space != nullptr ? space->getFirstDecl() : found)->getLocation()).has_value();
  };
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].is(tok::coloncolon) || !tokens[at + 1].is(tok::identifier) || !opens_a_name(tokens, at, reached))
      continue;
    IdentifierInfo* name = tokens[at + 1].getIdentifierInfo();
    const auto found = unit.lookup(name);
    // A name that is not found here comes from an unnamed namespace or a using-directive, and both are copied.
    if ((found.empty() || llvm::any_of(found, is_users)) && !edits[at].replacement)
      edits[at].replacement = "::" + cuda_namespace(file) + "::";
  }
}

/// The first thing in `uses` that cannot be made device code.
std::optional<Refusal::Remark> find_gpu_obstacle(const Uses& uses) {
  if (uses.obstacle) return uses.obstacle;
  for (const auto& [name, constant] : uses.constants) {
    if (is_constant_expression(*constant)) continue;
    // A mirror is filled by the constant's name, and one name in a template may stand for many.
    if (cast<VarDecl>(constant)->getTemplateInstantiationPattern() != nullptr ||
        llvm::is_contained({AS_private, AS_protected}, constant->getAccess()))
      return Refusal::Remark{name->getExprLoc(), fmt::format("a GPU needs '{}' to be constexpr, since it is private or "
                                                             "comes from a template",
                                                             constant->getNameAsString())};
  }
  return std::nullopt;
}

}  // namespace

void rewrite_for_cuda(const Source& source, const Facts& facts, TokenEdits edits, KernelFile& file, Target& target) {
  std::vector<const FunctionDecl*> functions;
  std::vector<Uses> uses;
  for (std::size_t number = 0; number < source.functions.size(); ++number) {
    if (const auto obstacle = find_gpu_obstacle(facts.uses[number])) {
      const SourceManager& sources = source.functions[number]->getASTContext().getSourceManager();
      file.functions[number].unsupported[target.back_end] = {
          sources.getExpansionLoc(obstacle->place).printToString(sources), obstacle->text};
      continue;
    }
    functions.push_back(source.functions[number]);
    uses.push_back(facts.uses[number]);
  }

  // Given a count, nvcc would unroll an inner loop before it knows its bounds, and keep a loop for the remainder.
  unroll_loops(*source.tokens, facts.loops, [](int /*turns*/) { return std::string("unroll"); }, edits);
  DeviceEditor editor(*source.tokens, edits, file, target);
  for (const Uses& of_one : uses) {
    for (const FunctionDecl* function : of_one.functions) editor.mark(*function);
    for (const ConstantUse& use : of_one.constants) editor.redirect(use);
  }
  for (const Meanings& calls : calls_by_place(uses)) editor.keep_meaning(calls);
  const Reached reached = find_reached(source.outline, functions);
  qualify_global_names(source, reached, edits, file);
  target.code = copy_reached(source, reached, edits);
}

}  // namespace amrcc
