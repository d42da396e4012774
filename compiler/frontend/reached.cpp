#include "frontend/reached.hpp"

#include <clang/AST/RecursiveASTVisitor.h>

namespace amrcc {

using namespace clang;

namespace {

// NOLINTBEGIN(readability-identifier-naming): the visitor's names are Clang's
class Reach : public RecursiveASTVisitor<Reach> {
 public:
  explicit Reach(const Outline& outline) : outline_(&outline), reached_(outline.sections().size()) {
    for (const Section& section : outline.sections())
      for (const Decl* declaration : section.declarations) {
        if (const FunctionDecl* function = declaration->getAsFunction())
          functions_[function->getDeclName()].push_back(declaration);
      }
    for (const Section& section : outline.sections())
      for (const Decl* declaration : section.declarations)
        if (changes_lookup(*declaration)) need(declaration);
  }

  void need(const Decl* declaration) {
    if (declaration == nullptr || isa<NamespaceDecl>(declaration) ||
        !needed_.insert(declaration->getCanonicalDecl()).second)
      return;
    for (const Decl* written : declaration->redecls())
      if (const auto number = outline_->find(*written); number && !reached_[*number]) {
        reached_[*number] = true;
        for (const Decl* member : outline_->sections()[*number].declarations) {
          pending_.push_back(member);
          need(member);
        }
      }
    need_relatives(*declaration);
  }

  std::vector<bool> finish() {
    while (!pending_.empty()) TraverseDecl(const_cast<Decl*>(pending_.pop_back_val()));
    return reached_;
  }

  static bool shouldVisitTemplateInstantiations() { return true; }
  static bool shouldVisitImplicitCode() { return true; }

  bool VisitDeclRefExpr(DeclRefExpr* e) { return use(e->getDecl()); }
  bool VisitMemberExpr(MemberExpr* e) { return use(e->getMemberDecl()); }
  bool VisitCXXConstructExpr(CXXConstructExpr* e) { return use(e->getConstructor()); }
  bool VisitConceptReference(ConceptReference* e) { return use(e->getNamedConcept()); }
  bool VisitTagType(TagType* type) { return use(type->getDecl()); }
  bool VisitTypedefType(TypedefType* type) { return use(type->getDecl()); }
  bool VisitUsingType(UsingType* type) { return use(type->getFoundDecl()->getTargetDecl()); }
  bool VisitUsingEnumDecl(UsingEnumDecl* declaration) { return use(declaration->getEnumDecl()); }
  bool VisitDecompositionDecl(DecompositionDecl* declaration) {
    for (const BindingDecl* binding : declaration->bindings()) TraverseDecl(binding->getHoldingVar());
    return true;
  }
  bool VisitUsingDecl(UsingDecl* declaration) {
    for (const UsingShadowDecl* shadow : declaration->shadows()) need(shadow->getTargetDecl());
    return true;
  }
  /// Argument-dependent look-up may find any function of the name, in a `requires` that leaves no other trace.
  bool VisitOverloadExpr(OverloadExpr* e) {
    for (const NamedDecl* candidate : e->decls()) need(candidate->getUnderlyingDecl());
    need_functions(e->getName());
    return true;
  }
  bool TraverseTemplateName(TemplateName name) {
    need(name.getAsTemplateDecl());
    return RecursiveASTVisitor::TraverseTemplateName(name);
  }

 private:
  bool use(const Decl* declaration) {
    need(declaration);
    return true;
  }

  void need_functions(DeclarationName name) {
    for (const Decl* function : functions_.lookup(name)) need(function);
  }

  /// Declarations that count without being named.
  [[nodiscard]] bool changes_lookup(const Decl& declaration) const {
    if (isa<UsingDirectiveDecl, BaseUsingDecl, NamespaceAliasDecl>(declaration)) return true;
    const auto* special = dyn_cast<ClassTemplateSpecializationDecl>(&declaration);
    return special != nullptr && special->isExplicitSpecialization() &&
           !outline_->find(*special->getSpecializedTemplate());
  }

  /// Specialisations and the like, which are written apart from what names them.
  void need_relatives(const Decl& declaration) {
    if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
      need(function->getPrimaryTemplate());
      need(function->getTemplateInstantiationPattern());
      // A library template may call back the user's operators.
      if (const FunctionDecl* definition = function->getDefinition();
          definition != nullptr && function->isTemplateInstantiation() && !outline_->find(*definition))
        pending_.push_back(definition);
    } else if (const auto* variable = dyn_cast<VarDecl>(&declaration)) {
      need(variable->getTemplateInstantiationPattern());
      if (const auto* special = dyn_cast<VarTemplateSpecializationDecl>(variable))
        need(special->getSpecializedTemplate());
    } else if (const auto* special = dyn_cast<ClassTemplateSpecializationDecl>(&declaration)) {
      need(special->getSpecializedTemplate());
      for (const TemplateArgument& argument : special->getTemplateArgs().asArray()) TraverseTemplateArgument(argument);
    }
    if (!outline_->find(declaration)) return;
    if (const auto* of_class = dyn_cast<ClassTemplateDecl>(&declaration)) {
      need_specialisations<ClassTemplatePartialSpecializationDecl>(*of_class);
      need_functions(declaration.getASTContext().DeclarationNames.getCXXDeductionGuideName(
          const_cast<ClassTemplateDecl*>(of_class)));
    }
    if (const auto* of_variable = dyn_cast<VarTemplateDecl>(&declaration))
      need_specialisations<VarTemplatePartialSpecializationDecl>(*of_variable);
    if (const auto* record = dyn_cast<CXXRecordDecl>(&declaration); record != nullptr && record->hasDefinition()) {
      need(record->getDestructor());
      for (const CXXMethodDecl* method : record->getDefinition()->methods())
        if (method->isVirtual()) need(method);
    }
  }

  template <class Partial, class Template>
  void need_specialisations(const Template& primary) {
    llvm::SmallVector<Partial*> partials;
    primary.getPartialSpecializations(partials);
    for (const Decl* partial : partials) need(partial);
    for (const auto* special : primary.specializations())
      if (special->isExplicitSpecialization()) need(special);
  }

  const Outline* outline_;
  std::vector<bool> reached_;
  llvm::DenseMap<DeclarationName, llvm::SmallVector<const Decl*, 1>> functions_;
  llvm::DenseSet<const Decl*> needed_;
  llvm::SmallVector<const Decl*> pending_;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

std::vector<bool> find_reached(const Outline& outline, std::span<const FunctionDecl* const> roots) {
  Reach reach(outline);
  for (const FunctionDecl* root : roots) {
    reach.need(root);
    // The types in an instantiation's arguments are named nowhere else.
    reach.TraverseDecl(const_cast<FunctionDecl*>(root));
    if (const TemplateArgumentList* arguments = root->getTemplateSpecializationArgs())
      for (const TemplateArgument& argument : arguments->asArray()) {
        reach.TraverseTemplateArgument(argument);
        if (const QualType type = argument.getNonTypeTemplateArgumentType(); !type.isNull()) reach.TraverseType(type);
        if (argument.getKind() == TemplateArgument::Declaration) reach.need(argument.getAsDecl());
      }
  }
  return reach.finish();
}

}  // namespace amrcc
