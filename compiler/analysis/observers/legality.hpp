#pragma once

#include <llvm/ADT/DenseSet.h>

#include "analysis/interpreter/observer.hpp"
#include "analysis/observers/warnings.hpp"

namespace amrcc {

/// Refuses what the interpreter could follow, but a kernel must not do: allocation, exceptions, recursion, use of the
/// host's state, access to the neighbours of a written point, and an index or an axis that is sure not to exist.
class Legality : public Observer {
 public:
  Legality(const Evaluation& evaluation, Warnings& warnings) : Observer(evaluation), warnings_(&warnings) {}

  void on_expression(const clang::Expr& expression) override;
  void on_cast(const clang::CastExpr& cast, const Cell& operand) override;
  void on_local(const void* object, clang::QualType type, clang::SourceLocation place) override;
  void on_global(const clang::VarDecl& variable, clang::SourceLocation place) override;
  void on_load(const Cell& pointer, std::int64_t count, clang::SourceLocation place) override;
  void on_assignment(const Cell& pointer, std::int64_t count, clang::SourceLocation place) override;
  void on_index(const IndexUse& use) override;
  void on_axis(const AxisUse& use) override;
  void on_point_query(const MethodCall& call, std::span<const Value> arguments) override;
  void on_entry(const clang::FunctionDecl& definition, clang::SourceLocation call) override;
  void on_external_call(const clang::FunctionDecl& function, const clang::CallExpr& call) override;

 private:
  void check_within_point(const Cell& pointer, std::int64_t count, clang::SourceLocation place);

  Warnings* warnings_;
  bool has_made_integer_of_pointer_ = false;
  llvm::DenseSet<const void*> locals_;
  std::int64_t local_bytes_ = 0;
};

}  // namespace amrcc
