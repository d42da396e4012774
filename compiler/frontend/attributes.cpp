#include "frontend/attributes.hpp"

#include <algorithm>
#include <array>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>

#include "frontend/types.hpp"

namespace amrcc {

using namespace clang;

namespace {

/// In the order of `Role`.
constexpr std::array role_names{"amr::kernel",  "amr::sum",      "amr::min",       "amr::max",     "amr::tag",
                                "amr::prolong", "amr::restrict", "amr::red_black", "amr::boundary"};
constexpr const char* reach_name = "amr::reach";
/// In the order of `HelperRole`, after `none`.
constexpr std::array helper_names{"amr::stage", "amr::flux"};

/// Null after an error. The parser leaves a lone name, as in `reach(R)`, without looking it up.
Expr* argument_of(const ParsedAttr& attribute, Sema& sema) {
  if (attribute.isArgExpr(0)) return attribute.getArgAsExpr(0);
  UnqualifiedId name;
  name.setIdentifier(attribute.getArgAsIdent(0)->Ident, attribute.getArgAsIdent(0)->Loc);
  CXXScopeSpec unqualified;
  const ExprResult found = sema.CorrectDelayedTyposInExpr(
      sema.ActOnIdExpression(sema.getCurScope(), unqualified, SourceLocation(), name, false, false));
  return found.isUsable() ? found.get() : nullptr;
}

/// Turns each attribute into an annotation, which Clang carries into instantiations with its argument substituted.
class AttributeHandler : public ParsedAttrInfo {
 public:
  AttributeHandler() {
    // Clang parses arguments only if the bare name is a spelling too, and drops them in silence otherwise.
    static const std::vector<Spelling> spellings = [] {
      std::vector<Spelling> all;
      const auto add = [&](const char* name) {
        all.push_back({ParsedAttr::AS_CXX11, name});
        all.push_back({ParsedAttr::AS_CXX11, name + llvm::StringRef("amr::").size()});
      };
      std::ranges::for_each(role_names, add);
      std::ranges::for_each(helper_names, add);
      add(reach_name);
      return all;
    }();
    Spellings = spellings;
    OptArgs = 2;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration, const ParsedAttr& attribute) const override {
    const std::string name = "amr::" + attribute.getAttrName()->getName().str();
    const auto refuse = [&](const std::string& text) {
      sema.Diag(attribute.getLoc(), sema.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error, "%0")) << text;
      return AttributeNotApplied;
    };
    if (!attribute.hasScope()) return refuse(fmt::format("write this attribute as [[{}]]", name));
    if (!isa<FunctionDecl>(declaration) || isa<CXXMethodDecl>(declaration) ||
        declaration->getFriendObjectKind() != Decl::FOK_None ||
        !declaration->getLexicalDeclContext()->getRedeclContext()->isFileContext())
      return refuse(fmt::format("[[{}]] belongs on a function that is declared in a namespace or globally", name));
    llvm::SmallVector<Expr*, 1> arguments;
    if (name == reach_name) {
      if (attribute.getNumArgs() != 1) return refuse("[[amr::reach(n)]] takes one number");
      arguments.push_back(argument_of(attribute, sema));
      if (arguments.back() == nullptr) return AttributeNotApplied;
    } else if (attribute.getNumArgs() != 0) {
      return refuse(fmt::format("[[{}]] takes no argument", name));
    }
    declaration->addAttr(
        AnnotateAttr::Create(sema.Context, name, arguments.data(), arguments.size(), attribute.getRange()));
    return AttributeApplied;
  }
};

// NOLINTNEXTLINE(cert-err58-cpp): Clang's registry is filled by static objects
const ParsedAttrInfoRegistry::Add<AttributeHandler> registration("amr", "the attributes of amrcc");

int read_reach(const AnnotateAttr& attribute, const ASTContext& context) {
  const Expr& argument = **attribute.args_begin();
  Expr::EvalResult value;
  if (!argument.EvaluateAsInt(value, context) || value.Val.getInt() < 0 || value.Val.getInt() > amr::detail::max_reach)
    throw Refusal{
        {argument.getExprLoc(), fmt::format("the reach must be a constant from 0 to {}", amr::detail::max_reach)}};
  return static_cast<int>(value.Val.getInt().getExtValue());
}

void check_name(const Token& token, llvm::StringRef scope, DiagnosticsEngine& diagnostics) {
  const llvm::StringRef bare = token.getIdentifierInfo()->getName();
  const std::string name = "amr::" + bare.str();
  const auto distance = [&](llvm::StringRef known) { return known.edit_distance_insensitive(name); };
  const char* nearest = std::ranges::min(
      {std::ranges::min(role_names, {}, distance), std::ranges::min(helper_names, {}, distance), reach_name}, {},
      distance);
  // Under another scope it is another vendor's, unless it is one of our names and the scope is nearly ours.
  const bool is_misspelt =
      scope == "amr" ? name != nearest : name == nearest && scope.edit_distance_insensitive("amr") <= 2;
  if (!is_misspelt) return;
  const bool is_near = distance(nearest) <= 3;
  const unsigned id = diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "there is no attribute '%0::%1'%2");
  diagnostics.Report(token.getLocation(), id)
      << scope << bare << (is_near ? fmt::format("; did you mean '{}'?", nearest) : "");
  if (!is_near)
    diagnostics.Report(token.getLocation(), diagnostics.getCustomDiagID(DiagnosticsEngine::Note, "use one of %0"))
        << fmt::format("{}, {} and {}", fmt::join(role_names, ", "), fmt::join(helper_names, ", "), reach_name);
}

}  // namespace

void check_attribute_names(const TokenLog& tokens, DiagnosticsEngine& diagnostics) {
  // A keyword may be a name here.
  const auto name_at = [&](std::size_t number) {
    const IdentifierInfo* name = tokens[number].getIdentifierInfo();
    return name != nullptr ? name->getName() : "";
  };
  for (std::size_t open = 0; open + 4 < tokens.size(); ++open) {
    if (!tokens[open].is(tok::l_square) || !tokens[open + 1].is(tok::l_square)) continue;
    const bool shares_scope = tokens[open + 2].is(tok::kw_using);
    int depth = 0;
    for (std::size_t at = open + (shares_scope ? 5 : 2); at < tokens.size(); ++at) {
      if (depth == 0 && tokens[at].is(tok::r_square)) break;
      depth += (tokens[at].is(tok::l_paren) ? 1 : 0) - (tokens[at].is(tok::r_paren) ? 1 : 0);
      if (depth == 0 && !name_at(at).empty() && (shares_scope || tokens[at - 1].is(tok::coloncolon)))
        check_name(tokens[at], name_at(shares_scope ? open + 3 : at - 2), diagnostics);
    }
  }
}

bool has_attributes(const FunctionDecl& function) {
  return llvm::any_of(function.getMostRecentDecl()->specific_attrs<AnnotateAttr>(), [](const AnnotateAttr* attribute) {
    return attribute->getAnnotation().starts_with("amr::") &&
           !llvm::is_contained(helper_names, attribute->getAnnotation());
  });
}

HelperRole helper_role(const FunctionDecl& function) {
  HelperRole role = HelperRole::none;
  for (const AnnotateAttr* attribute : function.getMostRecentDecl()->specific_attrs<AnnotateAttr>())
    if (const auto* named = std::ranges::find(helper_names, attribute->getAnnotation()); named != helper_names.end())
      role = std::max(role, static_cast<HelperRole>(1 + (named - helper_names.begin())));
  return role;
}

Attributes read_attributes(const FunctionDecl& function) {
  std::optional<Role> role;
  std::optional<int> reach;
  for (const FunctionDecl* declaration : function.redecls())
    for (const AnnotateAttr* attribute : declaration->specific_attrs<AnnotateAttr>()) {
      const auto* const named = std::ranges::find(role_names, attribute->getAnnotation());
      if (attribute->getAnnotation() == reach_name) {
        const int stated = read_reach(*attribute, function.getASTContext());
        if (reach.value_or(stated) != stated)
          throw Refusal{{attribute->getLocation(), "two different reaches are stated"}};
        reach = stated;
      } else if (named != role_names.end()) {
        const auto stated = static_cast<Role>(named - role_names.begin());
        if (role && *role != stated)
          throw Refusal{{attribute->getLocation(), fmt::format("a function cannot be both [[{}]] and [[{}]]",
                                                               role_names[static_cast<int>(*role)], *named)}};
        role = stated;
      }
    }
  if (helper_role(function) != HelperRole::none && role)
    throw Refusal{
        {function.getLocation(), "a stage or a flux is a helper, which a kernel calls and the host cannot launch"}};
  if (!role)
    throw Refusal{{function.getLocation(), "[[amr::reach(n)]] belongs on a kernel, where it covers all the helpers"}};
  return {*role, reach};
}

}  // namespace amrcc
