#pragma once

#include <string>
#include <vector>

#include <clang/Basic/Diagnostic.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class FunctionDecl;
}

namespace amrcc {

/// A fault in the user's code. It is thrown, and `Diagnostics::attempt` catches it.
struct Refusal {
  struct Remark {
    clang::SourceLocation place;
    std::string text;
  };
  Remark error;
  std::vector<Remark> notes{};
};

/// It has the same parts, but the build goes on.
using Warning = Refusal;

/// Holds the errors and warnings of the passes back, so that they are printed function by function, whichever pass
/// found them.
class Diagnostics {
 public:
  /// Runs `step`, which examines `subject` or, if that is null, the whole file. Returns false if it is refused.
  bool attempt(const clang::FunctionDecl* subject, llvm::function_ref<void()> step);
  void warn(const clang::FunctionDecl* subject, const std::vector<Warning>& warnings);
  [[nodiscard]] bool has_errors() const { return has_errors_; }

  /// Gives a warning once for a line, however many kernels, instantiations and operands lead to it.
  void print(clang::DiagnosticsEngine& engine) const;

 private:
  struct Entry {
    clang::DiagnosticsEngine::Level level;
    Refusal message;
  };

  llvm::MapVector<const clang::FunctionDecl*, std::vector<Entry>> entries_;
  bool has_errors_ = false;
};

}  // namespace amrcc
