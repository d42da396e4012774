#pragma once

#include <string>
#include <vector>

#include "analysis/facts.hpp"
#include "analysis/interpreter/observer.hpp"

namespace amrcc {

/// Counts the floating-point operations of a point, notes what blocks vectorisation, and chooses the loops to unroll.
class Costs : public Observer {
 public:
  Costs(const Evaluation& evaluation, Function& function, UnrollCounts& loops)
      : Observer(evaluation), function_(&function), loops_(&loops) {}

  void on_real_operation(Arithmetic operation, clang::QualType type) override;
  void on_read(const FieldRead& read) override;
  void on_external_run(const clang::FunctionDecl& function, const clang::CallExpr& call, bool is_constant) override;
  void on_stretch_start() override;
  void on_stretch_end(bool is_redundant) override;
  void on_loop_end(const LoopSummary& loop) override;

 private:
  void count(int flops, bool is_slow);
  void block_vectorisation(clang::SourceLocation place, std::string cause);

  Function* function_;
  UnrollCounts* loops_;
  std::vector<std::int64_t> flops_before_;  ///< each stretch that is open
};

}  // namespace amrcc
