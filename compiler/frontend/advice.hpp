#pragma once

#include <memory>

#include <clang/Basic/Diagnostic.h>

namespace clang {
class CompilerInstance;
}

namespace amrcc {

/// While it lives, it adds a note with a fix to each of Clang's own errors about the use of an In, an Out or an InOut.
class Adviser : public clang::DiagnosticConsumer {
 public:
  explicit Adviser(clang::CompilerInstance& compiler);
  Adviser(const Adviser&) = delete;
  Adviser& operator=(const Adviser&) = delete;
  Adviser(Adviser&&) = delete;
  Adviser& operator=(Adviser&&) = delete;
  ~Adviser() override;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

 private:
  clang::CompilerInstance* compiler_;
  clang::DiagnosticConsumer* printer_;
  std::unique_ptr<clang::DiagnosticConsumer> owned_printer_;  ///< null if the engine did not own it either
};

}  // namespace amrcc
