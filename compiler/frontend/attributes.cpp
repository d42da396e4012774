#include "frontend/attributes.hpp"

#include <algorithm>
#include <array>
#include <variant>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/Version.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "frontend/diagnostics.hpp"

namespace amrcc {

using namespace clang;

namespace {

struct StatedReach {};

struct AttributeRow {
  const char* name;
  const char* bare_name;
  std::variant<Role, HelperRole, StatedReach> meaning;
};

constexpr std::array attribute_table{
    AttributeRow{"amr::kernel", "kernel", Role::kernel},
    AttributeRow{"amr::sum", "sum", Role::sum},
    AttributeRow{"amr::min", "min", Role::min},
    AttributeRow{"amr::max", "max", Role::max},
    AttributeRow{"amr::tag", "tag", Role::tag},
    AttributeRow{"amr::prolong", "prolong", Role::prolong},
    AttributeRow{"amr::restrict", "restrict", Role::restrict},
    AttributeRow{"amr::red_black", "red_black", Role::red_black},
    AttributeRow{"amr::boundary", "boundary", Role::boundary},
    AttributeRow{"amr::upward", "upward", Role::upward},
    AttributeRow{"amr::downward", "downward", Role::downward},
    AttributeRow{"amr::stage", "stage", HelperRole::stage},
    AttributeRow{"amr::flux", "flux", HelperRole::flux},
    AttributeRow{"amr::reach", "reach", StatedReach{}},
};

/// What the attribute of this name states, if that is a `Meaning`.
template <class Meaning>
const Meaning* stated_by(llvm::StringRef name) {
  const auto* row = std::ranges::find_if(attribute_table, [&](const AttributeRow& each) { return name == each.name; });
  return row != attribute_table.end() ? std::get_if<Meaning>(&row->meaning) : nullptr;
}

/// Null after an error. The parser leaves a lone name, as in `reach(R)`, without looking it up.
Expr* argument_of(const ParsedAttr& attribute, Sema& sema) {
  if (attribute.isArgExpr(0)) return attribute.getArgAsExpr(0);
  UnqualifiedId name;
  CXXScopeSpec unqualified;
  const auto look_up = [&](IdentifierInfo* identifier, SourceLocation place) {
    name.setIdentifier(identifier, place);
    return sema.ActOnIdExpression(sema.getCurScope(), unqualified, SourceLocation(), name, false, false);
  };
  const IdentifierLoc& given = *attribute.getArgAsIdent(0);
#if CLANG_VERSION_MAJOR >= 21
  const ExprResult found = look_up(given.getIdentifierInfo(), given.getLoc());
#else
  const ExprResult found = sema.CorrectDelayedTyposInExpr(look_up(given.Ident, given.Loc));
#endif
  return found.isUsable() ? found.get() : nullptr;
}

/// Turns each attribute into an annotation, which Clang carries into instantiations with its argument substituted.
class AttributeHandler : public ParsedAttrInfo {
 public:
  AttributeHandler() {
    // Clang parses arguments only if the bare name is a spelling too, and drops them in silence otherwise.
    static const std::vector<Spelling> spellings = [] {
      std::vector<Spelling> all;
      for (const AttributeRow& row : attribute_table)
        all.insert(all.end(), {{ParsedAttr::AS_CXX11, row.name}, {ParsedAttr::AS_CXX11, row.bare_name}});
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
    if (stated_by<StatedReach>(name) != nullptr) {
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
  const char* nearest =
      std::ranges::min(attribute_table, {}, [&](const AttributeRow& row) { return distance(row.name); }).name;
  // Under another scope it is another vendor's, unless it is one of our names and the scope is nearly ours.
  const bool is_misspelt =
      scope == "amr" ? name != nearest : name == nearest && scope.edit_distance_insensitive("amr") <= 2;
  if (!is_misspelt) return;
  const bool is_near = distance(nearest) <= 3;
  const unsigned id = diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "there is no attribute '%0::%1'%2");
  diagnostics.Report(token.getLocation(), id)
      << scope << bare << (is_near ? fmt::format("; did you mean '{}'?", nearest) : "");
  if (is_near) return;
  std::vector<const char*> names(attribute_table.size());
  std::ranges::transform(attribute_table, names.begin(), &AttributeRow::name);
  diagnostics.Report(token.getLocation(), diagnostics.getCustomDiagID(DiagnosticsEngine::Note, "use one of %0"))
      << fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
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
    return stated_by<Role>(attribute->getAnnotation()) != nullptr ||
           stated_by<StatedReach>(attribute->getAnnotation()) != nullptr;
  });
}

HelperRole helper_role(const FunctionDecl& function) {
  HelperRole role = HelperRole::none;
  for (const AnnotateAttr* attribute : function.getMostRecentDecl()->specific_attrs<AnnotateAttr>())
    if (const auto* stated = stated_by<HelperRole>(attribute->getAnnotation());
        stated != nullptr && role != HelperRole::flux)
      role = *stated;
  return role;
}

Attributes read_attributes(const FunctionDecl& function) {
  std::optional<Role> role;
  llvm::StringRef role_name;
  std::optional<int> reach;
  for (const FunctionDecl* declaration : function.redecls())
    for (const AnnotateAttr* attribute : declaration->specific_attrs<AnnotateAttr>()) {
      const llvm::StringRef name = attribute->getAnnotation();
      if (stated_by<StatedReach>(name) != nullptr) {
        const int stated = read_reach(*attribute, function.getASTContext());
        if (reach.value_or(stated) != stated)
          throw Refusal{{attribute->getLocation(), "this function states two different reaches"}};
        reach = stated;
      } else if (const auto* stated = stated_by<Role>(name)) {
        if (role && *role != *stated)
          throw Refusal{{attribute->getLocation(),
                         fmt::format("a function cannot be both [[{}]] and [[{}]]", role_name.str(), name.str())}};
        role = *stated;
        role_name = name;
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
