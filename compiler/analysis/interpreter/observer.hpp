// What the interpreter tells its observers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <clang/AST/ExprCXX.h>

#include "analysis/interpreter/evaluation.hpp"

namespace amrcc {

/// A call of a method, however it was written.
struct MethodCall {
  const clang::CXXMethodDecl* method;
  const clang::Expr* object;  ///< null for a static method
  llvm::ArrayRef<const clang::Expr*> arguments;

  /// "()" for an operator.
  [[nodiscard]] llvm::StringRef name() const { return method->getIdentifier() != nullptr ? method->getName() : "()"; }
};
std::optional<MethodCall> as_method_call(const clang::Expr& expression);

/// One of the fields and boxes that a read through an amr::In may stand for.
struct FieldRead {
  const MethodCall* call;
  clang::SourceLocation place;
  const Accessor* accessor;  ///< all that it may stand for
  int field;                 ///< its number among the parameters
  Offsets found;             ///< as far as the analysis can tell, which may be any integer
  Offsets offsets;           ///< those of them that a stated reach leaves, which may be none

  [[nodiscard]] bool happens() const { return std::ranges::none_of(offsets, &Interval::is_empty); }
  /// Whether the field or the offset is chosen at run time.
  [[nodiscard]] bool varies() const {
    return accessor->choices.size() > 1 || !std::ranges::all_of(offsets, &Interval::is_exact);
  }
};

/// The offsets at which a function with this role may read, along each axis.
Interval allowed_offsets(Role role);

/// An axis that is given to an amr::In, an amr::Point or an amr::Child.
struct AxisUse {
  const clang::Expr* axis;
  Interval value;
  const Accessor* shifted;  ///< null unless an accessor is shifted along it
  clang::SourceLocation place;

  /// Of what it is an axis of.
  [[nodiscard]] int dimensions(const Function& function) const {
    return shifted != nullptr && !shifted->choices.empty()
               ? function.parameters[shifted->choices.front().field].dimensions
               : function.dimensions;
  }
};

/// An index into an array of known length.
struct IndexUse {
  const clang::Expr* index;
  Interval value;
  Interval within;  ///< the values that lie within the array
  std::int64_t count;
  const Cell* array;  ///< Unknown for the components of an amr::In
  bool may_be_address;
};

struct LoopSummary {
  const clang::Stmt* statement;
  std::size_t depth;  ///< as `Evaluation::loop_that_may_have_ended` gives it
  int turns;          ///< that were followed
  std::int64_t steps;
  bool has_condition;
  bool has_increment;
  bool is_counted;  ///< whether its condition was decided in every turn, up to its end
  bool is_endless;  ///< whether the analysis gave up on following it turn by turn
  bool is_long;     ///< whether it did so only after the most turns that it ever follows
  bool may_break;
};

/// The numbers of some components of a field.
struct ComponentRange {
  std::size_t first = 0;
  std::size_t count = 0;
};
/// The components that `count` cells at `address` may cover. There are none unless it lies in the point of an amr::Out
/// or an amr::InOut, whose number among the parameters is then that of the object.
ComponentRange components_at(const Function& function, const Address& address, std::int64_t count);

/// Learns one kind of fact about a point function while the interpreter runs it, and may throw a Refusal. An event
/// comes once for each time that the interpreter passes its place. Unless its comment says "reached", it may also come
/// where no path leads.
class Observer {
 public:
  explicit Observer(const Evaluation& evaluation) : at(&evaluation) {}
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// An expression is reached, and is about to be evaluated. The operators of a condition come only as `on_operator`.
  virtual void on_expression(const clang::Expr& /*expression*/) {}
  /// The operands of an arithmetic operator, a comparison or an assignment are about to be evaluated.
  virtual void on_operator(const clang::BinaryOperator& /*operation*/) {}
  /// The operands of an arithmetic operator or of a compound assignment have these values.
  virtual void on_operands(const clang::BinaryOperator& /*operation*/, const Cell& /*left*/, const Cell& /*right*/) {}
  virtual void on_cast(const clang::CastExpr& /*cast*/, const Cell& /*operand*/) {}
  /// An operation on real or complex numbers is reached, which the C++ compiler cannot work out.
  virtual void on_real_operation(Arithmetic /*operation*/, clang::QualType /*type*/) {}

  /// A parameter, a variable or a temporary needs room. `object` is the same each time that its place is passed.
  virtual void on_local(const void* /*object*/, clang::QualType /*type*/, clang::SourceLocation /*place*/) {}
  /// A variable of static storage is used.
  virtual void on_global(const clang::VarDecl& /*variable*/, clang::SourceLocation /*place*/) {}
  /// A load of `count` cells is reached. The pointer may be Unknown, here and in the next two.
  virtual void on_load(const Cell& /*pointer*/, std::int64_t /*count*/, clang::SourceLocation /*place*/) {}
  /// A store that the user has written is reached.
  virtual void on_assignment(const Cell& /*pointer*/, std::int64_t /*count*/, clang::SourceLocation /*place*/) {}
  /// Any store is reached.
  virtual void on_store(const Cell& /*pointer*/, std::int64_t /*count*/) {}
  virtual void on_index(const IndexUse& /*use*/) {}
  /// An index counts from a pointer, so no length is known.
  virtual void on_pointer_index(const clang::Expr& /*subscript*/, const Interval& /*index*/) {}

  /// The arguments of a method that shifts an accessor, or that reads through one, are about to be evaluated.
  virtual void on_shift(const MethodCall& /*call*/) {}
  /// A use of an axis is reached.
  virtual void on_axis(const AxisUse& /*use*/) {}
  /// A method of amr::Point or amr::Child is called.
  virtual void on_point_query(const MethodCall& /*call*/, std::span<const Value> /*arguments*/) {}
  /// A read is reached. Some observer must refuse it if its `offsets` go beyond `allowed_offsets`.
  virtual void on_read(const FieldRead& /*read*/) {}
  /// That read happens, and may take this component.
  virtual void on_component_read(const FieldRead& /*read*/, int /*component*/) {}

  /// A function that has a body, and is no method, is called. `on_return` follows with the same arguments.
  virtual void on_call(const clang::FunctionDecl& /*function*/, const clang::CallExpr& /*call*/,
                       std::span<const Value> /*arguments*/) {}
  virtual void on_return(const clang::FunctionDecl& /*function*/, const clang::CallExpr& /*call*/) {}
  /// The body of any function is reached, and is about to get its frame.
  virtual void on_entry(const clang::FunctionDecl& /*definition*/, clang::SourceLocation /*call*/) {}
  /// The arguments of a function without a body are about to be evaluated.
  virtual void on_external_call(const clang::FunctionDecl& /*function*/, const clang::CallExpr& /*call*/) {}
  /// That function runs, unless it only copies whole objects. It `is_constant` if all its arguments are.
  virtual void on_external_run(const clang::FunctionDecl& /*function*/, const clang::CallExpr& /*call*/,
                               bool /*is_constant*/) {}

  /// These two enclose a turn of a loop, or a list of operands, and may nest. Such a stretch `is_redundant` if it only
  /// served the analysis, and another stretch stands for the same work at run time.
  virtual void on_stretch_start() {}
  virtual void on_stretch_end(bool /*is_redundant*/) {}
  virtual void on_loop_end(const LoopSummary& /*loop*/) {}
  /// The point function has returned.
  virtual void on_finish() {}

 protected:
  const Evaluation* at;
};

}  // namespace amrcc
