#pragma once

#include <optional>
#include <set>

#include "analysis/interpreter/observer.hpp"

namespace amrcc {

/// What could go wrong if a stage or a flux were computed at a point where it is not called.
struct StageHazards {
  clang::SourceLocation call;
  bool has_guards = false;
  bool has_unproved_offset = false;
  std::set<TokenRange> divisors{};  ///< the user's integers that may be 0
  std::optional<Refusal> fatal{};   ///< the first that nothing can make harmless
};

/// Finds what may go wrong at run time. It marks each parameter that may be used with an offset, an axis or an index
/// that is out of range, so that its uses are guarded. Within a stage, it also notes what could crash or hang.
class Hazards : public Observer {
 public:
  Hazards(const Evaluation& evaluation, Function& function) : Observer(evaluation), function_(&function) {}

  /// Adds what it finds from now on to `stage`, which is null outside stages.
  void collect_into(StageHazards* stage) { stage_ = stage; }

  void on_expression(const clang::Expr& expression) override;
  void on_operands(const clang::BinaryOperator& operation, const Cell& left, const Cell& right) override;
  void on_index(const IndexUse& use) override;
  void on_pointer_index(const clang::Expr& subscript, const Interval& index) override;
  void on_axis(const AxisUse& use) override;
  void on_read(const FieldRead& read) override;
  void on_external_run(const clang::FunctionDecl& function, const clang::CallExpr& call, bool is_constant) override;
  void on_loop_end(const LoopSummary& loop) override;

 private:
  void guard(Parameter& parameter, clang::SourceLocation place);
  void note_fatal(clang::SourceLocation place, const char* what);

  Function* function_;
  StageHazards* stage_ = nullptr;
};

}  // namespace amrcc
