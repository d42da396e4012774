#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <clang/AST/StmtCXX.h>

#include "analysis/interpreter/evaluation.hpp"
#include "analysis/interpreter/observer.hpp"

namespace amrcc {

/// Runs a point function once for all its inputs, on ranges in place of integers. It takes both sides of a branch that
/// it cannot decide, enters every call, and turns a loop until it ends or nothing changes. So it passes everything that
/// can happen at run time, and perhaps some things that cannot.
///
/// It only evaluates, and refuses only what it cannot follow. Every conclusion is drawn by an Observer.
///
/// Its parts are in the files that are named above their declarations.
class Interpreter : public Evaluation {
 public:
  /// What it follows besides ranges, which costs time.
  enum class Tracking : std::uint8_t {
    nothing,
    arguments,  ///< an amr::Point knows its shift and a value knows that it came from the host, as stages need
    flows,      ///< a real knows its Flow
  };

  Interpreter(const clang::FunctionDecl& declaration, const Function& function, Tracking tracking);
  /// Tells the observers of each event, in this order.
  void run(std::vector<Observer*> observers);
  /// Runs without observers. Requires that it tracks flows, in a function that they have accepted.
  Flows trace();

 private:
  /// Past the first, loops are cut short. Past the second, the function is refused.
  static constexpr std::int64_t patient_steps = 500'000;
  static constexpr std::int64_t most_steps = 4'000'000;
  /// The same for cells that are copied or compared, of which one step may take millions.
  static constexpr std::int64_t patient_work = 50'000'000;
  static constexpr std::int64_t most_work = 200'000'000;
  static constexpr std::size_t deepest_call = 128;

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
  void assign(const Cell& pointer, const Value& value, clang::SourceLocation place);
  void forget(const Cell& pointer);
  void forget_copies_of(int object);
  Interval index_within(const clang::Expr& index, std::int64_t count, const Cell& array, bool may_be_address);
  Cell element(const Cell& pointer, const Interval& index, std::int64_t stride);
  Cell member(const Cell& object, const clang::FieldDecl& field);
  Cell variable(const clang::ValueDecl& declaration, clang::SourceLocation place);
  Cell constant(const clang::VarDecl& declaration, clang::SourceLocation place);

  // expressions.cpp
  void count_step(clang::SourceLocation place);
  Value evaluate(const clang::Expr& expression);
  std::vector<Value> evaluate_all(llvm::ArrayRef<const clang::Expr*> expressions);
  Value evaluate_kind(const clang::Expr& expression);
  Cell scalar(const clang::Expr& expression) { return evaluate(expression).front(); }
  Interval integer(const clang::Expr& expression) { return as_interval(scalar(expression), expression.getType()); }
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
  Cell real_arithmetic(Arithmetic operation, const Cell& a, const Cell& b, clang::QualType type);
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
  bool copy_memory(const clang::FunctionDecl& function, llvm::ArrayRef<const clang::Expr*> arguments,
                   const std::vector<Value>& values, clang::SourceLocation place);
  Value array_element(const clang::Expr& array, const clang::Expr& index, bool takes_address);
  Value construct_inherited(const clang::CXXInheritedCtorInitExpr& expression);

  // accessors.cpp
  Value call_library(const LibraryClass& type, const MethodCall& call, const clang::Expr& expression);
  Value call_point(const MethodCall& call, const clang::Expr& expression);
  /// The In that a method of In gives, or whose centre it reads.
  Accessor shift(const MethodCall& call, clang::SourceLocation place);
  void read_fields(const Accessor& accessor, const std::optional<Interval>& components, const MethodCall& call,
                   clang::SourceLocation place);

  // flows.cpp
  void name_arguments(int parameter, clang::QualType type, Value& value);
  /// A value that no argument has a part in, but only the fields that are read.
  [[nodiscard]] Value from_mesh(Value value, const Accessor& accessor = {});
  /// The bit of a field that could hold the time step, and otherwise 0.
  ArgumentSet name_field(int parameter);
  void start_at_flux(const clang::FunctionDecl& function, Value& result);

  template <class Event>
  void notify(Event event, const auto&... arguments) {
    for (Observer* observer : observers_) (observer->*event)(arguments...);
  }
  Frame& frame() { return frames_.back(); }

  std::vector<Observer*> observers_;
  /// The first objects are the points of the written fields, and have the numbers of their parameters.
  int next_object_;
  Tracking tracking_;
  Flows flows_;
  llvm::DenseMap<const clang::Decl*, Cell> constant_places_;
  /// These are kept only while operands are being evaluated.
  int open_operands_ = 0;
  std::vector<Touch> reads_;
  std::vector<Touch> changes_;
  /// From an object to the results of std::min, max and clamp that may really be references to it.
  std::multimap<int, int> copies_;
  const clang::Expr* addressed_ = nullptr;  ///< the operand of the latest `&`
  std::int64_t steps_ = 0;
};

}  // namespace amrcc
