#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/DenseSet.h>

#include "analysis/cell_layout.hpp"
#include "analysis/footprints.hpp"
#include "analysis/state.hpp"
#include "frontend/types.hpp"

namespace amrcc {

/// Adds a box of offsets to those at which a component is read.
void include(ComponentUse& use, const Offsets& offsets);

/// Runs a point function once for all its inputs, on ranges in place of integers. It takes both sides of a branch that
/// it cannot decide, enters every call, and turns a loop until it ends or nothing changes. So it sees every read that
/// can happen, and perhaps some that cannot. What it does not understand, it refuses.
///
/// Its parts are in the files that are named above their declarations.
class Interpreter {
 public:
  Interpreter(const clang::FunctionDecl& declaration, std::optional<int> stated_reach, Function& function,
              UnrollCounts& loops, bool tracks_arguments);
  std::vector<Warning> run();

  /// Thrown on meeting a stage or a flux without `tracks_arguments`, which costs time that other kernels are spared.
  struct StagesFound {};

 private:
  /// Past the first, loops are cut short. Past the second, the function is refused.
  static constexpr std::int64_t patient_steps = 500'000;
  static constexpr std::int64_t most_steps = 4'000'000;
  /// The same for cells that are copied or compared, of which one step may take millions.
  static constexpr std::int64_t patient_work = 50'000'000;
  static constexpr std::int64_t most_work = 200'000'000;
  static constexpr std::size_t deepest_call = 128;
  /// Half of the least stack that a thread gets by default.
  static constexpr std::int64_t most_local_bytes = 1 << 20;

  struct Frame {
    const clang::FunctionDecl* function = nullptr;
    clang::SourceLocation call;
    Cell self;
    /// Where each variable is, or what a reference is bound to.
    llvm::DenseMap<const clang::Decl*, Cell> places{};
    State returned = State::unreached();
    Value result{};
    int returns = 0;  ///< how many paths have ended so far
  };

  /// The paths that have left a loop or a switch early.
  struct Jumps {
    State broken = State::unreached();
    State continued = State::unreached();
    bool is_loop = true;
    bool is_in_doubt = false;     ///< whether this turn or this case may not run
    bool may_have_ended = false;  ///< in an earlier turn, for a reason that is known only at run time
    /// About a read that was left out because the stated reach says that the loop has ended by then.
    std::optional<Warning> read_beyond{};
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
  void assign(const Cell& pointer, const Value& value, clang::SourceLocation place);
  void forget(const Cell& pointer);
  [[nodiscard]] const Value* find_object(int object) const;
  [[nodiscard]] std::span<ComponentUse> field_components(const Address& address, std::int64_t count) const;
  void check_within_point(const Cell& pointer, std::int64_t count, clang::SourceLocation place);
  void forget_copies_of(int object);
  Interval checked_index(const clang::Expr& index, std::int64_t count, const Cell& array, bool may_be_address);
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
  /// Without `__builtin_`.
  static std::string bare_name(const clang::FunctionDecl& function);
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

  // footprints.cpp
  /// A call of a method, however it was written.
  struct MethodCall {
    const clang::CXXMethodDecl* method;
    const clang::Expr* object;  ///< null for a static method
    llvm::ArrayRef<const clang::Expr*> arguments;
  };
  static std::optional<MethodCall> as_method_call(const clang::Expr& expression);
  Value call_library(const LibraryClass& type, const MethodCall& call, const clang::Expr& expression);
  Value call_point(const MethodCall& call, const clang::Expr& expression);
  /// Returns whether it is sure to exist.
  bool check_axis(const clang::Expr& axis, const Interval& value);
  std::vector<Offsets> offsets_of(const MethodCall& call, bool& is_proved);
  /// The In that a method of In gives, or whose centre it reads.
  Accessor shift(const MethodCall& call, clang::SourceLocation place);
  void record_reads(const Accessor& reads, const std::optional<Interval>& components, const MethodCall& call,
                    clang::SourceLocation place);
  std::optional<Offsets> checked_offsets(const Accessor::Choice& read, const MethodCall& call,
                                         clang::SourceLocation place);
  [[noreturn]] void refuse_unbounded(const Accessor::Choice& read, int axis, const MethodCall& call,
                                     clang::SourceLocation place) const;
  [[nodiscard]] Refusal beyond_limit(const Accessor::Choice& read, int axis, bool is_sure,
                                     clang::SourceLocation place) const;

  // stages.cpp
  struct StageCalls {
    Stage stage;
    const clang::FunctionDecl* function;
    clang::SourceLocation place;  ///< of the first
    std::set<amr::detail::Index> offsets{};
    std::set<std::uint32_t> inner{};  ///< the definitions of the stages that it calls
    std::optional<Refusal> obstacle{};
    // What decides whether it may be computed where it is not called.
    bool may_be_skipped = false;
    bool has_checks = false;
    bool has_unproved_offset = false;
    std::optional<Refusal> hazard{};  ///< the first that nothing can make harmless
  };
  Value call_stage(const clang::FunctionDecl& function, const clang::CallExpr& expression,
                   std::vector<Value> arguments);
  StageCalls& find_stage_calls(const clang::FunctionDecl& function, const clang::CallExpr& expression,
                               const std::vector<Value>& arguments);
  std::string spell_stage_argument(const clang::ParmVarDecl& parameter, const Value& value, const clang::Expr& written,
                                   Stage& stage, std::optional<std::int64_t>& key);
  void record_stage_read(int field, int component, const Offsets& offsets);
  void check_stage(StageCalls& calls);
  void finish_stages();
  void adopt_stage(StageCalls& calls);

  // hazards.cpp
  /// Has the uses of a parameter checked as they run.
  void distrust(int parameter, clang::SourceLocation place);
  void distrust_all(bool (*is_meant)(const Parameter&), clang::SourceLocation place);
  /// Notes what could crash or hang a stage at a point where it is not called.
  void note_hazard(clang::SourceLocation place, const char* what);
  void note_division(const clang::BinaryOperator& division, const Cell& divisor);
  /// Returns whether the calls can still share their results, and refuses a flux that cannot.
  bool defuse(StageCalls& calls);
  void count_local(const void* object, clang::QualType type, clang::SourceLocation place);

  // costs.cpp
  [[nodiscard]] bool computes_in_float() const;
  /// Where the user has cast one operand to double, the other is meant to follow.
  void excuse_promotions(const clang::BinaryOperator& expression);
  void check_promotion(const clang::Expr& expression, const Cell& value, clang::QualType from, clang::QualType to);
  void count_call(const clang::FunctionDecl& function, const clang::CallExpr& expression, bool is_constant);
  void block_vectorisation(clang::SourceLocation place, std::string cause);

  // remarks.cpp
  static std::string title_of(const clang::FunctionDecl& function);
  [[nodiscard]] bool in_library(clang::SourceLocation place) const;
  /// The place itself or, if that is in the library, the user's call that leads there.
  [[nodiscard]] clang::SourceLocation users_place(clang::SourceLocation place) const;
  /// Names the user's line, and the calls that lead to it. A note without a place stands at that line.
  [[nodiscard]] Refusal remark(clang::SourceLocation place, std::string text, std::vector<Refusal::Remark> notes) const;
  [[noreturn]] void refuse(clang::SourceLocation place, std::string text, std::vector<Refusal::Remark> notes) const;
  [[noreturn]] void refuse(clang::SourceLocation place, std::string text, const char* fix) const;
  void warn(Warning warning);
  /// Whether every point gets here, whatever the data.
  [[nodiscard]] bool is_certain() const;
  /// The innermost, or null. Within one, a counter takes values that it may never have at run time.
  Jumps* loop_that_may_have_ended();

  Frame& frame() { return frames_.back(); }

  const clang::FunctionDecl* declaration_;
  const clang::ASTContext* context_;
  std::optional<int> stated_reach_;
  Function* function_;
  UnrollCounts* loops_;
  CellLayout layout_;

  std::int64_t work_ = 0;
  State state_{&work_};
  /// The first objects are the points of the written fields, and have the numbers of their parameters.
  int next_object_;
  /// These never change, so they stay out of the state. Their numbers count down from below the null object's.
  std::deque<Value> constants_;
  llvm::DenseMap<const clang::Decl*, Cell> constant_places_;
  std::deque<Frame> frames_;
  std::deque<Jumps> jumps_;
  int open_branches_ = 0;  ///< around this place, of those that may go either way
  /// These are kept only while operands are being evaluated.
  int open_operands_ = 0;
  std::vector<Touch> reads_;
  std::vector<Touch> changes_;
  /// From an object to the results of std::min, max and clamp that may really be references to it.
  std::multimap<int, int> copies_;
  const clang::Expr* addressed_ = nullptr;  ///< the operand of the latest `&`
  bool has_made_integer_of_pointer_ = false;
  std::int64_t steps_ = 0;
  llvm::DenseSet<const void*> locals_;
  std::int64_t local_bytes_ = 0;

  bool computes_in_float_ = computes_in_float();
  llvm::DenseSet<const clang::Expr*> excused_;
  llvm::DenseSet<clang::SourceLocation> warned_;
  std::vector<Warning> warnings_;

  /// Whether Points know their shifts, and values that they came from the host.
  bool tracks_arguments_;
  std::list<StageCalls> stages_;
  StageCalls* in_stage_ = nullptr;
  amr::detail::Index stage_origin_{};
};

}  // namespace amrcc
