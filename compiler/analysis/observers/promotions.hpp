#pragma once

#include <llvm/ADT/DenseSet.h>

#include "analysis/interpreter/observer.hpp"
#include "analysis/observers/warnings.hpp"

namespace amrcc {

/// Warns where a kernel whose fields are all float computes in double, unless the user has asked for that with a cast.
class Promotions : public Observer {
 public:
  Promotions(const Evaluation& evaluation, Warnings& warnings);

  void on_expression(const clang::Expr& expression) override;
  void on_operator(const clang::BinaryOperator& operation) override;
  void on_operands(const clang::BinaryOperator& operation, const Cell& left, const Cell& right) override;
  void on_cast(const clang::CastExpr& cast, const Cell& operand) override;
  void on_external_call(const clang::FunctionDecl& function, const clang::CallExpr& call) override;

 private:
  void check(const clang::Expr& expression, const Cell& value, clang::QualType from, clang::QualType to);

  Warnings* warnings_;
  bool computes_in_float_;
  llvm::DenseSet<const clang::Expr*> excused_;
};

}  // namespace amrcc
