#include "analysis/reached.hpp"

#include <utility>

#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Basic/SourceManager.h>

#include "frontend/clang_versions.hpp"

namespace amrcc {

using namespace clang;

namespace {

using Need = Reached::Need;

/// Whether a template of a library could call the function, by argument-dependent look-up.
bool library_may_name(const FunctionDecl& function) {
  if (function.getIdentifier() == nullptr) return function.isOverloadedOperator();
  const SourceManager& sources = function.getASTContext().getSourceManager();
  const llvm::StringRef name = function.getName();
  for (unsigned number = 1; number < sources.local_sloc_entry_size(); ++number) {
    const SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(number);
    if (!entry.isFile() || !SrcMgr::isSystem(entry.getFile().getFileCharacteristic())) continue;
    const llvm::StringRef text = entry.getFile().getContentCache().getBufferDataIfLoaded().value_or("");
    for (std::size_t at = 0; (at = text.find(name, at + 1)) != llvm::StringRef::npos;)
      if (!isAsciiIdentifierContinue(text[at - 1]) && text.substr(at + name.size()).ltrim().find_first_of("(<") == 0)
        return true;
  }
  return false;
}

/// Whether a constant expression, or the type of a call, may depend on its body.
bool body_matters(const FunctionDecl& function) {
  return function.isConstexpr() || function.isDefaulted() || function.isDeleted() ||
         function.getDeclaredReturnType()->getContainedDeducedType() != nullptr;
}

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
      if (const auto number = outline_->find(*written); number && reached_[*number] != Need::whole) {
        reached_[*number] = Need::whole;
        for (const Decl* member : outline_->sections()[*number].declarations) {
          pending_.push_back(member);
          need(member);
        }
      }
    need_relatives(*declaration);
  }

  Reached finish() {
    for (std::vector<Need> before; std::exchange(before, reached_) != reached_ || !pending_.empty();) {
      while (!pending_.empty()) TraverseDecl(const_cast<Decl*>(pending_.pop_back_val()));
      for (std::size_t number = 0; number < reached_.size(); ++number) keep_for_lookup(number);
    }
    return {reached_, global_qualifiers_};
  }

  bool dataTraverseStmtPre(Stmt* statement) const { return statement != skipped_body_; }

  static bool shouldVisitTemplateInstantiations() { return true; }
  static bool shouldVisitImplicitCode() { return true; }

  bool VisitDeclRefExpr(DeclRefExpr* e) { return use(e->getDecl()); }
  bool VisitMemberExpr(MemberExpr* e) { return use(e->getMemberDecl()); }
  bool VisitCXXConstructExpr(CXXConstructExpr* e) { return use(e->getConstructor()); }
  bool VisitConceptReference(ConceptReference* e) { return use(e->getNamedConcept()); }
  bool VisitTagType(TagType* type) { return use(type->getDecl()); }
  bool VisitTypedefType(TypedefType* type) { return use(type->getDecl()); }
  bool VisitUsingType(UsingType* type) { return use(target_of(*type)); }
  bool VisitUsingEnumDecl(UsingEnumDecl* declaration) { return use(declaration->getEnumDecl()); }
  bool VisitDecompositionDecl(DecompositionDecl* declaration) {
    for (const BindingDecl* binding : declaration->bindings()) TraverseDecl(binding->getHoldingVar());
    return true;
  }
  /// Clang's visitor passes over the condition of an `explicit`.
  bool VisitFunctionDecl(FunctionDecl* function) {
    return TraverseStmt(ExplicitSpecifier::getFromDecl(function).getExpr());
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
  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc qualifier) {
    if (is_global(qualifier)) global_qualifiers_.insert(qualifier.getBeginLoc());
    return RecursiveASTVisitor::TraverseNestedNameSpecifierLoc(qualifier);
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

  /// Whether a value of some type that the copy has could be an argument of this type.
  [[nodiscard]] bool is_of_copy(QualType type) const {
    type = type.getNonReferenceType().getCanonicalType();
    const Type* bare = type->getPointeeOrArrayElementType();
    const Decl* named = bare->getAsTagDecl();
    llvm::ArrayRef<TemplateArgument> arguments;
    if (const auto* special = dyn_cast_or_null<ClassTemplateSpecializationDecl>(named)) {
      named = special->getSpecializedTemplate();
      arguments = special->getTemplateArgs().asArray();
    } else if (const auto* generic = bare->getAs<TemplateSpecializationType>()) {
      named = generic->getTemplateName().getAsTemplateDecl();
      arguments = generic->template_arguments();
    }
    if (named == nullptr || isa<TemplateTemplateParmDecl>(named)) return bare->isDependentType();
    if (const auto number = outline_->find(*named)) return reached_[*number] == Need::whole;
    return llvm::any_of(arguments, [&](const TemplateArgument& argument) {
      return argument.getKind() == TemplateArgument::Pack ||
             (argument.getKind() == TemplateArgument::Type && is_of_copy(argument.getAsType()));
    });
  }

  /// A concept or a trait that finds a function leaves no trace of it. The body stays out if it can, since it may
  /// reach objects of the host's, which must not be made twice.
  void keep_for_lookup(std::size_t number) {
    if (reached_[number] != Need::none) return;
    const std::vector<const Decl*>& declarations = outline_->sections()[number].declarations;
    for (const Decl* declaration : declarations) {
      const FunctionDecl* function = declaration->getAsFunction();
      if (function == nullptr || function->getQualifierLoc() || function->isFunctionTemplateSpecialization() ||
          llvm::none_of(function->parameters(), [&](const ParmVarDecl* each) { return is_of_copy(each->getType()); }) ||
          unnamed_.contains(function))
        continue;
      if (!library_may_name(*function)) {
        unnamed_.insert(function);
        continue;
      }
      if (body_matters(*function) || declarations.size() > 1) return need(declaration);
      reached_[number] = Need::declaration;
      if (const auto* generic = dyn_cast<FunctionTemplateDecl>(declaration)) {
        for (NamedDecl* parameter : *generic->getTemplateParameters()) TraverseDecl(parameter);
        TraverseStmt(generic->getTemplateParameters()->getRequiresClause());
      }
      skipped_body_ = function->getBody();
      TraverseDecl(const_cast<FunctionDecl*>(function));
      skipped_body_ = nullptr;
    }
  }

  /// Declarations that count without being named.
  [[nodiscard]] bool changes_lookup(const Decl& declaration) const {
    if (isa<UsingDirectiveDecl, BaseUsingDecl, NamespaceAliasDecl>(declaration)) return true;
    if (const auto* variable = dyn_cast<VarTemplateSpecializationDecl>(&declaration))
      return variable->isExplicitSpecialization() && !outline_->find(*variable->getSpecializedTemplate());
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
        if (method->isVirtual() || body_matters(*method->getMostRecentDecl())) need(method);
      for (const Decl* member : record->getDefinition()->decls())
        if (isa<TagDecl>(member) && !member->isImplicit()) need(member);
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
  std::vector<Need> reached_;
  std::set<SourceLocation> global_qualifiers_;
  llvm::DenseSet<const FunctionDecl*> unnamed_;  ///< by any library
  const Stmt* skipped_body_ = nullptr;
  llvm::DenseMap<DeclarationName, llvm::SmallVector<const Decl*, 1>> functions_;
  llvm::DenseSet<const Decl*> needed_;
  llvm::SmallVector<const Decl*> pending_;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

Reached find_reached(const Outline& outline, std::span<const FunctionDecl* const> roots) {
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
