#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

#include "analysis/cell_layout.hpp"
#include "analysis/footprints.hpp"
#include "analysis/state.hpp"
#include "frontend/types.hpp"

namespace amrcc {

/// Runs a point function once for all its inputs, on ranges in place of integers. It takes both sides of a branch that
/// it cannot decide, enters every call, and turns a loop until it ends or nothing changes. So it sees every read that
/// can happen, and perhaps some that cannot. What it does not understand, it refuses.
///
/// Its parts are in memory.cpp, expressions.cpp, operators.cpp, statements.cpp, calls.cpp and footprints.cpp.
class Interpreter {
 public:
  Interpreter(const clang::FunctionDecl& declaration, std::optional<int> stated_reach, Function& function,
              UnrollCounts& loops);
  void run();

 private:
  /// Past the first, loops are cut short. Past the second, the function is refused.
  static constexpr std::int64_t patient_steps = 500'000;
  static constexpr std::int64_t most_steps = 4'000'000;
  static constexpr std::size_t deepest_call = 128;
  static constexpr std::int64_t most_cells = 1 << 20;

  struct Frame {
    const clang::FunctionDecl* function = nullptr;
    clang::SourceLocation call;
    Cell self;
    /// Where each variable is, or what a reference is bound to.
    llvm::DenseMap<const clang::Decl*, Cell> places{};
    State returned = State::unreached();
    Value result{};
  };

  /// The paths that have left a loop or a switch early.
  struct Jumps {
    State broken = State::unreached();
    State continued = State::unreached();
    bool is_loop = true;
  };

  /// Cells that were read or changed.
  struct Touch {
    Address first;
    std::int64_t count;
  };

  struct Branches {
    State taken;
    State not_taken;
  };

  struct Loop {
    const clang::Stmt* statement;
    const clang::Stmt* condition_variable;
    const clang::Expr* condition;
    const clang::Stmt* element;
    const clang::Stmt* body;
    const clang::Expr* increment;
  };

  // memory.cpp
  Cell create(Value value);
  Value unknown(clang::QualType type, clang::SourceLocation place);
  Value load(const Cell& pointer, clang::QualType type, clang::SourceLocation place);
  void store(const Cell& pointer, const Value& value);
  void forget(const Cell& pointer);
  [[nodiscard]] const Value* find_object(int object) const;
  [[nodiscard]] std::span<ComponentUse> field_components(const Address& address, std::int64_t count) const;
  Cell element(const Cell& pointer, const Interval& index, std::int64_t stride);
  Cell member(const Cell& object, const clang::FieldDecl& field);
  Cell variable(const clang::ValueDecl& declaration, clang::SourceLocation place);
  Cell constant(const clang::VarDecl& declaration, clang::SourceLocation place);

  // expressions.cpp
  Value evaluate(const clang::Expr& expression);
  std::vector<Value> evaluate_all(llvm::ArrayRef<const clang::Expr*> expressions);
  Value evaluate_kind(const clang::Expr& expression);
  Cell scalar(const clang::Expr& expression) { return evaluate(expression).front(); }
  Interval integer(const clang::Expr& expression) { return as_interval(scalar(expression), expression.getType()); }
  [[nodiscard]] Interval as_interval(const Cell& cell, clang::QualType type) const;
  Value name(const clang::DeclRefExpr& expression);
  Value member_access(const clang::MemberExpr& expression);
  Value subscript(const clang::ArraySubscriptExpr& expression);
  Value conversion(const clang::CastExpr& expression);
  Cell convert(const Cell& value, clang::QualType from, clang::QualType to);
  Cell base_conversion(const clang::CastExpr& expression, Cell pointer);
  Value aggregate(const clang::Expr& expression, llvm::ArrayRef<clang::Expr*> parts, const clang::Expr* filler);
  Value choice(const clang::ConditionalOperator& expression);

  // operators.cpp
  Value unary(const clang::UnaryOperator& expression);
  Value binary(const clang::BinaryOperator& expression);
  Cell arithmetic(clang::BinaryOperatorKind kind, const Cell& a, clang::QualType a_type, const Cell& b,
                  clang::QualType b_type, clang::QualType result_type);
  Cell truth(const clang::Expr& condition);
  Branches branch(const clang::Expr& condition);
  Branches compare(const clang::BinaryOperator& comparison);
  void narrow(State& state, const clang::Expr& operand, const Interval& values);

  // statements.cpp
  void execute(const clang::Stmt* statement);
  void declare(const clang::VarDecl& declaration);
  void execute_if(const clang::IfStmt& statement);
  void execute_switch(const clang::SwitchStmt& statement);
  void execute_loop(const Loop& loop);
  void execute_jump(const clang::Stmt& statement);

  // calls.cpp
  Value call(const clang::CallExpr& expression);
  Value invoke(const clang::FunctionDecl& function, Cell self, std::vector<Value> arguments,
               clang::SourceLocation place);
  void initialise_members(const clang::CXXConstructorDecl& constructor);
  Value construct(const clang::CXXConstructExpr& expression);
  std::optional<Value> call_known(const clang::FunctionDecl& function, const clang::CallExpr& expression);
  Value call_external(const clang::FunctionDecl& function, const clang::CallExpr& expression);
  Value array_element(const clang::Expr& array, const clang::Expr& index);
  Value construct_inherited(const clang::CXXInheritedCtorInitExpr& expression);

  // footprints.cpp
  /// A call of a method, however it was written.
  struct MethodCall {
    const clang::CXXMethodDecl* method;
    const clang::Expr* object;  ///< null for a static method
    llvm::ArrayRef<const clang::Expr*> arguments;
  };
  static std::optional<MethodCall> as_method_call(const clang::Expr& expression);
  Value call_library(const LibraryClass& type, const MethodCall& call, const clang::Expr& expression,
                     const std::optional<Interval>& components = std::nullopt);
  Value call_point(const MethodCall& call, const clang::Expr& expression);
  void check_axis(const clang::Expr& axis, const Interval& value) const;
  std::vector<Offsets> offsets_of(const MethodCall& call);
  void record_read(const Accessor::Choice& read, const std::optional<Interval>& components, const MethodCall& call,
                   clang::SourceLocation place);
  [[noreturn]] void refuse_offset(const Accessor::Choice& read, int axis, const MethodCall& call,
                                  clang::SourceLocation place) const;

  /// Names the user's line, and the calls that lead to it.
  [[noreturn]] void refuse(clang::SourceLocation place, std::string text,
                           std::vector<Refusal::Remark> notes = {}) const;
  [[nodiscard]] bool in_library(clang::SourceLocation place) const;
  Frame& frame() { return frames_.back(); }

  const clang::FunctionDecl* declaration_;
  const clang::ASTContext* context_;
  std::optional<int> stated_reach_;
  Function* function_;
  UnrollCounts* loops_;
  CellLayout layout_;

  State state_;
  /// The first objects are the points of the written fields, and have the numbers of their parameters.
  int next_object_;
  /// These never change, so they stay out of the state. Their numbers count down from below the null object's.
  std::deque<Value> constants_;
  llvm::DenseMap<const clang::Decl*, Cell> constant_places_;
  std::deque<Frame> frames_;
  std::deque<Jumps> jumps_;
  std::vector<Touch> reads_;
  std::vector<Touch> changes_;
  std::int64_t steps_ = 0;
};

}  // namespace amrcc
