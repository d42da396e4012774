#include "frontend/describe.hpp"

#include <set>
#include <tuple>

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

#include "analysis/footprints.hpp"
#include "frontend/attributes.hpp"
#include "frontend/copies.hpp"
#include "frontend/meaning.hpp"
#include "frontend/outline.hpp"
#include "frontend/signatures.hpp"
#include "frontend/types.hpp"

namespace amrcc {
namespace {

using Level = clang::DiagnosticsEngine::Level;

void report(clang::DiagnosticsEngine& diagnostics, const Refusal& refusal, Level level = Level::Error) {
  diagnostics.Report(refusal.error.place, diagnostics.getCustomDiagID(level, "%0")) << refusal.error.text;
  for (const auto& [place, text] : refusal.notes)
    diagnostics.Report(place, diagnostics.getCustomDiagID(Level::Note, "%0")) << text;
}

/// Gives a warning once for a line, however many kernels, instantiations and operands lead to it.
class Warner {
 public:
  void give(clang::DiagnosticsEngine& diagnostics, const std::vector<Warning>& warnings) {
    if (diagnostics.getIgnoreAllWarnings()) return;
    const clang::SourceManager& sources = diagnostics.getSourceManager();
    for (const Warning& warning : warnings) {
      const clang::SourceLocation place = sources.getExpansionLoc(warning.error.place);
      if (given_.emplace(sources.getFileID(place), sources.getExpansionLineNumber(place), warning.error.text).second)
        report(diagnostics, warning, Level::Warning);
    }
  }

 private:
  std::set<std::tuple<clang::FileID, unsigned, std::string>> given_;
};

}  // namespace

KernelFile describe(clang::ASTContext& context, const TokenLog& tokens) {
  KernelFile file;
  const Outline outline(*context.getTranslationUnitDecl(), tokens);
  const auto declarations = find_functions(outline, tokens);
  UnrollCounts loops;
  Warner warner;
  for (const clang::FunctionDecl* declaration : declarations) {
    try {
      const Attributes attributes = read_attributes(*declaration);
      Function function = describe_signature(*declaration, attributes.role, tokens);
      function.stated_reach = attributes.reach;
      warner.give(context.getDiagnostics(), infer_footprints(*declaration, attributes.reach, function, loops));
      function.meaning = trace_meaning(*declaration);
      file.functions.push_back(std::move(function));
    } catch (const Refusal& refusal) {
      report(context.getDiagnostics(), refusal);
    }
  }
  try {
    if (file.functions.size() == declarations.size()) copy_user_code(tokens, outline, declarations, loops, file);
  } catch (const Refusal& refusal) {
    report(context.getDiagnostics(), refusal);
  }
  return file;
}

}  // namespace amrcc
