#include "frontend/diagnostics.hpp"

#include <set>
#include <tuple>

#include <clang/Basic/SourceManager.h>

namespace amrcc {

using namespace clang;

bool Diagnostics::attempt(const FunctionDecl* subject, llvm::function_ref<void()> step) {
  // A function takes its place in the order when it is first examined.
  if (subject != nullptr) entries_.try_emplace(subject);
  try {
    step();
    return true;
  } catch (const Refusal& refusal) {
    entries_[subject].push_back({DiagnosticsEngine::Error, refusal});
    has_errors_ = true;
    return false;
  }
}

void Diagnostics::warn(const FunctionDecl* subject, const std::vector<Warning>& warnings) {
  for (const Warning& warning : warnings) entries_[subject].push_back({DiagnosticsEngine::Warning, warning});
}

void Diagnostics::print(DiagnosticsEngine& engine) const {
  const SourceManager& sources = engine.getSourceManager();
  std::set<std::tuple<FileID, unsigned, std::string>> given;
  const auto is_new = [&](const Refusal::Remark& warning) {
    const SourceLocation place = sources.getExpansionLoc(warning.place);
    return given.emplace(sources.getFileID(place), sources.getExpansionLineNumber(place), warning.text).second;
  };
  for (const auto& [subject, entries] : entries_)
    for (const auto& [level, message] : entries) {
      if (level == DiagnosticsEngine::Warning && (engine.getIgnoreAllWarnings() || !is_new(message.error))) continue;
      engine.Report(message.error.place, engine.getCustomDiagID(level, "%0")) << message.error.text;
      for (const auto& [place, text] : message.notes)
        engine.Report(place, engine.getCustomDiagID(DiagnosticsEngine::Note, "%0")) << text;
    }
}

}  // namespace amrcc
