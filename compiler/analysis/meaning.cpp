#include "analysis/meaning.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ExprConcepts.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace amrcc {

using namespace clang;

namespace {

llvm::hash_code hash_of_constant(const APValue& value) {
  if (value.isInt()) return llvm::hash_value(static_cast<const llvm::APInt&>(value.getInt()));
  if (value.isFloat()) return llvm::hash_value(value.getFloat());
  llvm::hash_code hash(0);
  const auto add = [&](const APValue& part) { hash = llvm::hash_combine(hash, hash_of_constant(part)); };
  for (unsigned i = 0; value.isArray() && i < value.getArrayInitializedElts(); ++i)
    add(value.getArrayInitializedElt(i));
  for (unsigned i = 0; value.isStruct() && i < value.getStructNumBases(); ++i) add(value.getStructBase(i));
  for (unsigned i = 0; value.isStruct() && i < value.getStructNumFields(); ++i) add(value.getStructField(i));
  return hash;
}

class MeaningTracer {
 public:
  explicit MeaningTracer(const FunctionDecl& root) : context_(&root.getASTContext()) { need(&root); }

  std::vector<Finding> finish() {
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t number = 0; number < functions_.size(); ++number) {
      const FunctionDecl& function = *functions_[number];
      if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function))
        for (const CXXCtorInitializer* initialiser : constructor->inits()) visit(initialiser->getInit());
      visit(function.getBody());
    }
    return std::move(trace_);
  }

 private:
  void need(const FunctionDecl* function) {
    if (const FunctionDecl* definition = function->getDefinition()) functions_.insert(definition);
  }

  void visit(const Stmt* statement) {
    if (statement == nullptr) return;
    if (const auto* e = dyn_cast<Expr>(statement)) {
      if (e->isInstantiationDependent()) return;
      note(*e);
      if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(e)) return;
    }
    if (const auto* e = dyn_cast<CXXConstructExpr>(statement)) need(e->getConstructor());
    if (const auto* e = dyn_cast<CXXDefaultArgExpr>(statement)) visit(e->getExpr());
    if (const auto* e = dyn_cast<CXXDefaultInitExpr>(statement)) visit(e->getExpr());
    for (const Stmt* child : statement->children()) visit(child);
  }

  void note(const Expr& expression) {
    const ValueDecl* named = nullptr;
    if (const auto* e = dyn_cast<DeclRefExpr>(&expression)) named = e->getDecl();
    if (const auto* e = dyn_cast<MemberExpr>(&expression)) named = e->getMemberDecl();
    if (const auto* function = dyn_cast_or_null<FunctionDecl>(named)) need(function);
    const SourceManager& sources = context_->getSourceManager();
    const SourceLocation place = sources.getExpansionLoc(expression.getExprLoc());
    if (place.isInvalid() || sources.isInSystemHeader(place)) return;

    std::string text = expression.getStmtClassName();
    if (const auto* type = expression.getType().isNull() ? nullptr : expression.getType()->getAs<BuiltinType>())
      text += " " + type->getName(context_->getPrintingPolicy()).str();
    // Clang numbers the variables of a range-for by their depth.
    if (named != nullptr && named->getIdentifier() != nullptr && !named->isImplicit())
      text += " " + named->getName().str();
    if (const auto* constant = dyn_cast_or_null<VarDecl>(named); constant != nullptr && constant->hasGlobalStorage())
      text += value_of(*constant);
    if (Expr::EvalResult result;
        (isa<IntegerLiteral, CXXBoolLiteralExpr, ConstantExpr, ConceptSpecializationExpr, RequiresExpr, TypeTraitExpr,
             UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(expression) ||
         isa_and_nonnull<EnumConstantDecl>(named)) &&
        expression.EvaluateAsInt(result, *context_))
      text += " " + llvm::toString(result.Val.getInt(), 10);
    trace_.push_back({place.printToString(sources), std::move(text)});
  }

  std::string value_of(const VarDecl& constant) {
    const VarDecl* definition = nullptr;
    const Expr* initialiser = constant.getAnyInitializer(definition);
    if (initialiser == nullptr || initialiser->isValueDependent() || !constants_.insert(definition).second) return "";
    if (const APValue* value = definition->evaluateValue()) return " " + std::to_string(hash_of_constant(*value));
    visit(initialiser);
    return "";
  }

  const ASTContext* context_;
  llvm::SetVector<const FunctionDecl*> functions_;
  llvm::DenseSet<const VarDecl*> constants_;
  std::vector<Finding> trace_;
};

}  // namespace

std::vector<Finding> trace_meaning(const FunctionDecl& root) { return MeaningTracer(root).finish(); }

}  // namespace amrcc
