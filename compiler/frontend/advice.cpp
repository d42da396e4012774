#include "frontend/advice.hpp"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>

#include "frontend/clang_versions.hpp"
#include "frontend/types.hpp"

namespace amrcc {

using namespace clang;

namespace {

const CXXRecordDecl* class_in_argument(const Diagnostic& diagnostic, unsigned number) {
  const auto kind = diagnostic.getArgKind(number);
  if (kind == DiagnosticsEngine::ak_std_string) return nullptr;
  if (kind == DiagnosticsEngine::ak_qualtype || kind == DiagnosticsEngine::ak_declcontext ||
      kind == DiagnosticsEngine::ak_nameddecl) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang stores every argument as an integer
    void* argument = reinterpret_cast<void*>(diagnostic.getRawArg(number));
    if (kind == DiagnosticsEngine::ak_qualtype) return QualType::getFromOpaquePtr(argument)->getAsCXXRecordDecl();
    return dyn_cast<CXXRecordDecl>(kind == DiagnosticsEngine::ak_declcontext
                                       ? static_cast<DeclContext*>(argument)
                                       : static_cast<NamedDecl*>(argument)->getDeclContext());
  }
  return nullptr;
}

/// The class of the variable with which the marked expression starts, as `u` does in `u() = 1`.
const CXXRecordDecl* class_of_first_name(const Diagnostic& diagnostic, Sema& sema) {
  const SourceManager& sources = sema.getSourceManager();
  Token token{};
  if (diagnostic.getNumRanges() == 0 || diagnostic.getRange(0).isInvalid() ||
      Lexer::getRawToken(sources.getSpellingLoc(diagnostic.getRange(0).getBegin()), token, sources,
                         sema.getLangOpts()) ||
      !token.is(tok::raw_identifier))
    return nullptr;
  auto found = sema.IdResolver.begin(&sema.Context.Idents.get(token.getRawIdentifier()));
  const auto* variable = found != sema.IdResolver.end() ? dyn_cast<VarDecl>(*found) : nullptr;
  return variable != nullptr ? variable->getType().getNonReferenceType()->getAsCXXRecordDecl() : nullptr;
}

/// Empty if there is none.
std::string advice_on(const Diagnostic& diagnostic, Sema& sema) {
  const auto is_one_of = [&](std::initializer_list<unsigned> ids) {
    return llvm::is_contained(ids, diagnostic.getID());
  };
  const bool assigns = is_one_of({diag::err_typecheck_expression_not_modifiable_lvalue,
                                  diag::err_typecheck_assign_const, diag::err_ovl_no_viable_oper});
  if (!assigns && !is_one_of({diag::err_no_member, diag::err_unavailable_message, diag::err_ovl_no_viable_object_call,
                              diag::err_ovl_no_oper, diag::err_typecheck_invalid_operands}))
    return "";
  std::optional<LibraryClass> field;
  for (unsigned number = 0; !field && number < diagnostic.getNumArgs(); ++number)
    field = as_library_class(class_in_argument(diagnostic, number));
  if (!field && assigns) field = as_library_class(class_of_first_name(diagnostic, sema));
  if (!field || field->element.isNull()) return "";
  if (field->kind != Parameter::Kind::in)
    return "write the point itself, as in 'v() = ...', and read its neighbours from an amr::In";
  if (assigns) return "an amr::In cannot be written: write to an amr::Out, or take the field as an amr::InOut";
  return fmt::format("in {} dimensions, an amr::In is read as 'u()', 'u({})' or 'u.along(axis, k)'", field->dimensions,
                     field->dimensions == 2 ? "dx, dy" : "dx, dy, dz");
}

}  // namespace

Adviser::Adviser(CompilerInstance& compiler)
    : compiler_(&compiler),
      printer_(compiler.getDiagnostics().getClient()),
      owned_printer_(compiler.getDiagnostics().takeClient()) {
  compiler.getDiagnostics().setClient(this, /*ShouldOwnClient=*/false);
}

Adviser::~Adviser() { compiler_->getDiagnostics().setClient(printer_, owned_printer_.release() != nullptr); }

void Adviser::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) {
  printer_->HandleDiagnostic(level, diagnostic);
  if (level != DiagnosticsEngine::Error || !compiler_->hasSema()) return;
  // The engine holds one diagnostic at a time, so the note borrows the place of the error.
  if (const std::string advice = advice_on(diagnostic, compiler_->getSema()); !advice.empty())
    printer_->HandleDiagnostic(DiagnosticsEngine::Note, with_text(diagnostic, advice));
}

}  // namespace amrcc
