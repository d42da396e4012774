// The interpreter's statements.
#include <algorithm>

#include <fmt/core.h>

#include "analysis/interpreter.hpp"

namespace amrcc {

using namespace clang;

namespace {

/// A loop is followed turn by turn this far, and then only until nothing changes. The smaller number holds if its end
/// is in doubt or the analysis is running long, and still covers every offset from -4 to 4.
constexpr int most_exact_turns = 256;
constexpr int fewest_exact_turns = 10;

/// Longer loops cost more to compile than vectorising gains.
constexpr int most_unrolled_turns = 32;
constexpr std::int64_t most_unrolled_steps = 10'000;

}  // namespace

void Interpreter::execute(const Stmt* statement) {
  if (statement == nullptr || !state_.reached() || isa<NullStmt>(statement)) return;
  if (const auto* s = dyn_cast<DeclStmt>(statement)) {
    for (const Decl* declaration : s->decls())
      if (const auto* named = dyn_cast<VarDecl>(declaration)) declare(*named);
    return;
  }

  const int first_local = next_object_;
  if (const auto* expression = dyn_cast<Expr>(statement)) {
    evaluate(*expression);
  } else if (const auto* block = dyn_cast<CompoundStmt>(statement)) {
    for (const Stmt* inner : block->body()) execute(inner);
  } else if (const auto* attributed = dyn_cast<AttributedStmt>(statement)) {
    execute(attributed->getSubStmt());
  } else if (const auto* choice = dyn_cast<IfStmt>(statement)) {
    execute_if(*choice);
  } else if (const auto* cases = dyn_cast<SwitchStmt>(statement)) {
    execute_switch(*cases);
  } else if (const auto* counted = dyn_cast<ForStmt>(statement)) {
    execute(counted->getInit());
    execute_loop({counted, counted->getConditionVariableDeclStmt(), counted->getCond(), nullptr, counted->getBody(),
                  counted->getInc()});
  } else if (const auto* ranged = dyn_cast<CXXForRangeStmt>(statement)) {
    execute(ranged->getInit());
    for (const Stmt* part : {ranged->getRangeStmt(), ranged->getBeginStmt(), ranged->getEndStmt()}) execute(part);
    execute_loop({ranged, nullptr, ranged->getCond(), ranged->getLoopVarStmt(), ranged->getBody(), ranged->getInc()});
  } else if (const auto* tested = dyn_cast<WhileStmt>(statement)) {
    execute_loop(
        {tested, tested->getConditionVariableDeclStmt(), tested->getCond(), nullptr, tested->getBody(), nullptr});
  } else if (const auto* repeated = dyn_cast<DoStmt>(statement)) {
    execute_loop({repeated, nullptr, repeated->getCond(), nullptr, repeated->getBody(), nullptr});
  } else {
    execute_jump(*statement);
  }
  state_.destroy_from(first_local);
}

void Interpreter::execute_jump(const Stmt& statement) {
  if (const auto* leaving = dyn_cast<ReturnStmt>(&statement)) {
    Value result = leaving->getRetValue() != nullptr ? evaluate(*leaving->getRetValue()) : Value(1);
    if (!state_.reached()) return;
    frame().result = frame().returned.reached() ? join(std::move(result), frame().result) : std::move(result);
    frame().returned.join(state_);
  } else if (isa<BreakStmt>(statement)) {
    jumps_.back().broken.join(state_);
  } else if (isa<ContinueStmt>(statement)) {
    std::find_if(jumps_.rbegin(), jumps_.rend(), [](const Jumps& jumps) {
      return jumps.is_loop;
    })->continued.join(state_);
  } else if (isa<CXXTryStmt>(statement)) {
    refuse(statement.getBeginLoc(), "a kernel cannot catch exceptions");
  } else {
    refuse(statement.getBeginLoc(),
           fmt::format("amrcc does not support this kind of statement ({}) in a kernel", statement.getStmtClassName()));
  }
  state_ = State::unreached();
}

void Interpreter::declare(const VarDecl& declaration) {
  if (!declaration.hasLocalStorage()) return;
  const QualType type = declaration.getType();
  if (type->isVariableArrayType()) refuse(declaration.getLocation(), "an array in a kernel must have a constant size");
  const Expr* initialiser = declaration.getInit();
  const bool has_value = initialiser != nullptr && !(type->isArrayType() && isa<StringLiteral>(initialiser));
  Value value = has_value ? evaluate(*initialiser) : unknown(type, declaration.getLocation());
  Cell place = type->isReferenceType() ? value.front() : create(std::move(value));
  frame().places[&declaration] = std::move(place);

  if (const auto* parts = dyn_cast<DecompositionDecl>(&declaration))
    for (const BindingDecl* binding : parts->bindings()) {
      if (const VarDecl* holder = binding->getHoldingVar()) declare(*holder);
      Cell bound = scalar(*binding->getBinding());
      frame().places[binding] = std::move(bound);
    }
}

void Interpreter::execute_if(const IfStmt& statement) {
  if (statement.isConsteval())
    return execute(statement.isNegatedConsteval() ? statement.getThen() : statement.getElse());
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  if (const auto chosen = statement.getNondiscardedCase(*context_)) return execute(*chosen);
  auto [taken, not_taken] = branch(*statement.getCond());
  state_ = std::move(taken);
  execute(statement.getThen());
  const State after_then = std::exchange(state_, std::move(not_taken));
  execute(statement.getElse());
  state_.join(after_then);
}

void Interpreter::execute_switch(const SwitchStmt& statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  const Interval value = integer(*statement.getCond());
  const auto matches = [&](const CaseStmt& label) {
    return intersection(value, {integer(*label.getLHS()).lower,
                                integer(*(label.caseStmtIsGNURange() ? label.getRHS() : label.getLHS())).upper});
  };

  llvm::DenseMap<const SwitchCase*, bool> may_enter;
  const SwitchCase* fallback = nullptr;
  Wide unmatched = value.upper - value.lower + 1;
  for (const SwitchCase* label = statement.getSwitchCaseList(); label != nullptr; label = label->getNextSwitchCase()) {
    if (const auto* numbered = dyn_cast<CaseStmt>(label)) {
      const Interval common = matches(*numbered);
      may_enter[label] = !common.is_empty();
      if (!common.is_empty()) unmatched -= common.upper - common.lower + 1;
    } else {
      fallback = label;
    }
  }
  if (fallback != nullptr) may_enter[fallback] = unmatched > 0;

  const State entry = std::exchange(state_, State::unreached());
  jumps_.push_back({.is_loop = false});
  const auto* block = dyn_cast<CompoundStmt>(statement.getBody());
  const auto parts = block != nullptr ? std::vector<const Stmt*>(block->body_begin(), block->body_end())
                                      : std::vector<const Stmt*>{statement.getBody()};
  for (const Stmt* part : parts) {
    while (true) {
      if (const auto* attributed = dyn_cast<AttributedStmt>(part)) part = attributed->getSubStmt();
      const auto* label = dyn_cast<SwitchCase>(part);
      if (label == nullptr) break;
      if (may_enter[label]) state_.join(entry);
      may_enter.erase(label);
      part = label->getSubStmt();
    }
    execute(part);
  }
  if (!may_enter.empty())
    refuse(statement.getBeginLoc(), "amrcc does not support a case label inside another statement of its switch");
  state_.join(jumps_.back().broken);
  jumps_.pop_back();
  if (fallback == nullptr && unmatched > 0) state_.join(entry);
}

void Interpreter::execute_loop(const Loop& loop) {
  const std::int64_t first_step = steps_;
  jumps_.emplace_back();
  State ended = State::unreached();
  int turns = 0;
  bool counted = true;
  while (state_.reached()) {
    State before = state_;
    const int first_local = next_object_;
    execute(loop.condition_variable);
    const bool untested = turns == 0 && isa<DoStmt>(loop.statement);
    if (loop.condition != nullptr && !untested) {
      auto [taken, not_taken] = branch(*loop.condition);
      counted = counted && !(taken.reached() && not_taken.reached());
      ended.join(not_taken);
      state_ = std::move(taken);
      if (!state_.reached()) break;
    }
    ++turns;
    execute(loop.element);
    execute(loop.body);
    state_.join(std::exchange(jumps_.back().continued, State::unreached()));
    execute(loop.increment);
    state_.destroy_from(first_local);
    if (untested || !state_.reached()) continue;

    if (turns > (counted && steps_ < patient_steps ? most_exact_turns : fewest_exact_turns)) {
      counted = false;
      const State after = std::exchange(state_, before);
      state_.widen(after);
    }
    if (state_ == before) {
      counted = false;
      break;
    }
  }
  state_ = std::move(ended);
  state_.join(jumps_.back().broken);
  jumps_.pop_back();

  const bool unrolls = counted && loop.condition != nullptr && turns <= most_unrolled_turns &&
                       steps_ - first_step <= most_unrolled_steps;
  int& count = loops_->try_emplace(loop.statement->getBeginLoc(), 1).first->second;
  count = unrolls && count > 0 ? std::max(count, turns) : 0;
}

}  // namespace amrcc
