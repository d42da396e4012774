#include "analysis/uses.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ExprConcepts.h>
#include <fmt/format.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Support/SaveAndRestore.h>

#include "analysis/device_library.hpp"
#include "analysis/meaning.hpp"
#include "analysis/reached.hpp"
#include "frontend/signatures.hpp"
#include "frontend/types.hpp"

namespace amrcc {

using namespace clang;

namespace {

bool is_amrccs(const Decl& declaration) {
  const NamespaceDecl* outermost = nullptr;
  for (const DeclContext* scope = declaration.getDeclContext(); scope != nullptr; scope = scope->getParent())
    if (const auto* space = dyn_cast<NamespaceDecl>(scope)) outermost = space;
  return outermost != nullptr && outermost->getName() == "amr";
}

bool gpu_has(QualType type) {
  return !type->isAnyComplexType() && !type->isVectorType() &&
         (!type->isRealFloatingType() || type->isSpecificBuiltinType(BuiltinType::Float) ||
          type->isSpecificBuiltinType(BuiltinType::Double));
}

class UseFinder {
 public:
  UseFinder(const ASTContext& context, const TokenLog& tokens) : context_(&context), tokens_(&tokens) {}

  void enter(const FunctionDecl& function) {
    const bool is_users = is_written_by_user(function);
    if (!is_users && !descends_into(function)) return;
    const FunctionDecl* definition = function.getDefinition();
    if (definition == nullptr || !entered_.insert(definition).second) return;
    if (is_users) {
      uses_.functions.insert(definition);
    } else if (!definition->isDefaulted()) {
      require_literal(definition->getReturnType(), function);
      for (const ParmVarDecl* parameter : definition->parameters()) require_literal(parameter->getType(), function);
    }
    // A lambda is device code if the function around it is.
    if (is_users && isLambdaCallOperator(definition))
      if (const auto* around = dyn_cast<FunctionDecl>(definition->getParent()->getParent())) enter(*around);

    const FunctionDecl* outermost = outermost_library_call_ != nullptr ? outermost_library_call_ : &function;
    const llvm::SaveAndRestore called(outermost_library_call_, is_users ? nullptr : outermost);
    // The body that Clang makes for `operator<=>() = default` names constants that nvcc's own does not.
    const llvm::SaveAndRestore made_up(is_made_up_, definition->isDefaulted() && !isa<CXXConstructorDecl>(definition));
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(definition))
      for (const CXXCtorInitializer* initialiser : constructor->inits()) visit(initialiser->getInit());
    visit(definition->getBody());
  }

  Uses finish() { return std::move(uses_); }

 private:
  [[nodiscard]] bool is_written_by_user(const FunctionDecl& function) const {
    const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
    return tokens_->find((pattern != nullptr ? pattern : &function)->getLocation()).has_value() &&
           function.getBuiltinID() == 0;
  }

  /// nvcc compiles a library's constexpr functions for the device, so what they use counts too.
  bool descends_into(const FunctionDecl& function) {
    const bool is_plain =
        function.getIdentifier() != nullptr &&
        (function.isInStdNamespace() || function.getDeclContext()->getRedeclContext()->isTranslationUnit());
    // The algorithm std::move has a body that matters.
    const bool is_algorithm = function.isConstexpr() && function.getNumParams() == 3 && function.hasBody() &&
                              is_plain && function.getName() == "move";
    if (is_amrccs(function) || function.isTrivial() ||
        (is_plain && !is_algorithm && device_library_has(function.getName())))
      return false;
    if (function.hasBody() && (function.isConstexpr() || function.isDefaulted())) return true;
    lack(fmt::format("'{}'", function.getQualifiedNameAsString()));
    return false;
  }

  /// An instantiation for any other type is not constexpr, and so is not compiled for the device.
  void require_literal(QualType type, const FunctionDecl& user) {
    if (type->isRecordType() && !type->isLiteralType(*context_))
      lack(fmt::format("'{}' for '{}', which has no constexpr constructor", user.getQualifiedNameAsString(),
                       type.getCanonicalType().getAsString(context_->getPrintingPolicy())));
  }

  void lack(const std::string& what) {
    if (uses_.obstacle) return;
    uses_.obstacle = {place_, outermost_library_call_ == nullptr
                                  ? "a GPU does not have " + what
                                  : fmt::format("a GPU does not have {}, which '{}' needs", what,
                                                outermost_library_call_->getQualifiedNameAsString())};
  }

  void visit(const Stmt* statement) {
    if (statement == nullptr ||
        isa<ConstantExpr, UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr, ConceptSpecializationExpr>(
            statement))
      return;
    if (const auto* declarations = dyn_cast<DeclStmt>(statement)) {
      for (const Decl* declaration : declarations->decls()) visit_local(dyn_cast<VarDecl>(declaration));
      return;
    }
    if (const auto* choice = dyn_cast<IfStmt>(statement); choice != nullptr && choice->isConstexpr()) {
      visit(choice->getInit());
      visit(choice->getThen());
      return visit(choice->getElse());
    }
    if (const auto* expression = dyn_cast<Expr>(statement); expression != nullptr && !visit_expression(*expression))
      return;
    for (const Stmt* child : statement->children()) visit(child);
  }

  void visit_local(const VarDecl* variable) {
    if (variable == nullptr) return;
    if (outermost_library_call_ != nullptr) require_literal(variable->getType(), *outermost_library_call_);
    if (!variable->isConstexpr() && !variable->isStaticLocal()) visit(variable->getInit());
    if (const auto* decomposition = dyn_cast<DecompositionDecl>(variable))
      for (const BindingDecl* binding : decomposition->bindings()) visit_local(binding->getHoldingVar());
  }

  /// Returns whether its children are still to be visited.
  bool visit_expression(const Expr& expression) {
    if (tokens_->find(expression.getExprLoc())) place_ = expression.getExprLoc();
    if (const auto* cast = dyn_cast<CastExpr>(&expression);
        cast != nullptr && !gpu_has(cast->getSubExpr()->getType()) && cast->isEvaluatable(*context_))
      return false;
    if (!expression.getType().isNull() && !gpu_has(expression.getType()))
      lack(fmt::format("the type '{}'", expression.getType().getCanonicalType().getUnqualifiedType().getAsString()));

    if (const auto* cast = dyn_cast<CastExpr>(&expression); cast != nullptr && cast->getCastKind() == CK_LValueToRValue)
      note_copy(*cast->getSubExpr());
    if (const auto* call = dyn_cast<CallExpr>(&expression)) return visit_call(*call);
    if (const auto* name = dyn_cast<DeclRefExpr>(&expression))
      return visit_name(expression, *name->getDecl(), name->isNonOdrUse());
    if (const auto* member = dyn_cast<MemberExpr>(&expression))
      return visit_name(expression, *member->getMemberDecl(), member->isNonOdrUse());
    if (const auto* lambda = dyn_cast<LambdaExpr>(&expression)) {
      for (const Expr* capture : lambda->capture_inits()) visit(capture);
      if (!lambda->isGenericLambda()) enter(*lambda->getCallOperator());
      return false;
    }
    if (const auto* made = dyn_cast<CXXConstructExpr>(&expression)) enter(*made->getConstructor());
    if (const auto* made = dyn_cast<CXXInheritedCtorInitExpr>(&expression)) enter(*made->getConstructor());
    if (const auto* list = dyn_cast<InitListExpr>(&expression)) visit(list->getArrayFiller());
    if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(&expression)) visit(argument->getExpr());
    if (const auto* initialiser = dyn_cast<CXXDefaultInitExpr>(&expression)) visit(initialiser->getExpr());
    if (const auto* loop = dyn_cast<ArrayInitLoopExpr>(&expression)) visit(loop->getCommonExpr()->getSourceExpr());
    return true;
  }

  void note_copy(const Expr& source) {
    const Expr* inner = source.IgnoreParens();
    if (const auto* call = dyn_cast<CallExpr>(inner)) uses_.copied.push_back(call);
    if (const auto* choice = dyn_cast<ConditionalOperator>(inner))
      for (const Expr* arm : {choice->getTrueExpr(), choice->getFalseExpr()}) note_copy(*arm);
  }

  bool visit_call(const CallExpr& call) {
    const FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr) return true;
    if (tokens_->find(call.getBeginLoc())) uses_.calls.push_back(&call);
    // The library's way to fail is never taken by a right program, and the user's is replaced.
    return !callee->isNoReturn() || is_written_by_user(*callee);
  }

  bool visit_name(const Expr& name, const ValueDecl& declaration, NonOdrUseReason unused) {
    if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
      enter(*function);
      return true;
    }
    const auto* variable = dyn_cast<VarDecl>(&declaration);
    if (const auto* binding = dyn_cast<BindingDecl>(&declaration))
      if (const auto* whole = dyn_cast_or_null<VarDecl>(binding->getDecomposedDecl());
          whole != nullptr && whole->isFileVarDecl())
        lack("structured bindings outside functions");
    const bool is_static = variable != nullptr ? variable->isFileVarDecl() : isa<TemplateParamObjectDecl>(declaration);
    if (!is_static || is_made_up_) return true;
    const QualType type = declaration.getType().getNonReferenceType();
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (holds_pointer(type))
      lack(fmt::format("the pointers in '{}'", declaration.getNameAsString()));
    else if (unused != NOUR_None && type->isScalarType())
      return false;
    else if (tokens_->find(name.getBeginLoc()))
      uses_.constants.push_back({&name, &declaration});
    else if (record == nullptr || !record->isEmpty())
      lack(fmt::format("'{}'", declaration.getQualifiedNameAsString()));
    return false;
  }

  const ASTContext* context_;
  const TokenLog* tokens_;
  Uses uses_;
  llvm::DenseSet<const FunctionDecl*> entered_;
  SourceLocation place_;  ///< the last in the user's code
  const FunctionDecl* outermost_library_call_ = nullptr;
  bool is_made_up_ = false;
};

}  // namespace

void find_uses(const Source& source, Facts& facts, KernelFile& file) {
  for (std::size_t number = 0; number < source.functions.size(); ++number) {
    const FunctionDecl& root = *source.functions[number];
    UseFinder finder(root.getASTContext(), *source.tokens);
    finder.enter(root);
    for (const FunctionDecl* helper : facts.uses.emplace_back(finder.finish()).functions)
      if (helper != &root && !isLambdaCallOperator(helper))
        file.functions[number].helpers.push_back(spell_name(*helper));
    file.functions[number].meaning = trace_meaning(root);
  }
  facts.reached = find_reached(source.outline, source.functions);
}

std::vector<Meanings> calls_by_place(std::span<const Uses> uses) {
  llvm::MapVector<SourceLocation, Meanings> places;
  for (const Uses& of_one : uses)
    for (const CallExpr* call : of_one.calls)
      if (call->getStmtClass() == Stmt::CallExprClass) places[call->getRParenLoc()].push_back(call);
  return {llvm::make_second_range(places).begin(), llvm::make_second_range(places).end()};
}

}  // namespace amrcc
