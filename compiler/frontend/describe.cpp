#include "frontend/describe.hpp"

#include <clang/AST/ASTContext.h>

#include "analysis/footprints.hpp"
#include "frontend/attributes.hpp"
#include "frontend/copies.hpp"
#include "frontend/outline.hpp"
#include "frontend/signatures.hpp"
#include "frontend/types.hpp"

namespace amrcc {
namespace {

void report(clang::DiagnosticsEngine& diagnostics, const Refusal& refusal) {
  using Level = clang::DiagnosticsEngine::Level;
  diagnostics.Report(refusal.error.place, diagnostics.getCustomDiagID(Level::Error, "%0")) << refusal.error.text;
  for (const auto& [place, text] : refusal.notes)
    diagnostics.Report(place, diagnostics.getCustomDiagID(Level::Note, "%0")) << text;
}

}  // namespace

KernelFile describe(clang::ASTContext& context, const TokenLog& tokens) {
  KernelFile file;
  const Outline outline(*context.getTranslationUnitDecl(), tokens);
  const auto declarations = find_functions(outline, tokens);
  UnrollCounts loops;
  for (const clang::FunctionDecl* declaration : declarations) {
    try {
      const Attributes attributes = read_attributes(*declaration);
      Function function = describe_signature(*declaration, attributes.role, tokens);
      infer_footprints(*declaration, attributes.reach, function, loops);
      file.functions.push_back(std::move(function));
    } catch (const Refusal& refusal) {
      report(context.getDiagnostics(), refusal);
    }
  }
  if (file.functions.size() == declarations.size()) copy_user_code(tokens, outline, declarations, loops, file);
  return file;
}

}  // namespace amrcc
