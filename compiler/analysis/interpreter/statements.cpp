// The interpreter's statements.
#include <algorithm>

#include <fmt/format.h>

#include "analysis/interpreter/interpreter.hpp"

namespace amrcc {

using namespace clang;

namespace {

/// A loop is followed turn by turn this far, and then only until nothing changes. The smaller number holds if its end
/// is in doubt or the analysis is running long, and still covers every offset from -4 to 4.
constexpr int most_exact_turns = 256;
constexpr int fewest_exact_turns = 10;

}  // namespace

void Interpreter::execute(const Stmt* statement) {
  if (statement == nullptr || !state_.reached() || isa<NullStmt>(statement)) return;
  ++work_;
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
    ++frame().returns;
  } else if (isa<BreakStmt>(statement)) {
    jumps_.back().broken.join(state_);
  } else if (isa<ContinueStmt>(statement)) {
    std::find_if(jumps_.rbegin(), jumps_.rend(), [](const Jumps& jumps) {
      return jumps.is_loop;
    })->continued.join(state_);
  } else if (isa<CXXTryStmt>(statement)) {
    refuse(statement.getBeginLoc(), "a kernel cannot catch exceptions",
           "nothing in a kernel throws, so remove the 'try'");
  } else if (isa<GotoStmt, IndirectGotoStmt, LabelStmt>(statement)) {
    refuse(statement.getBeginLoc(), "a kernel cannot use 'goto'", "use 'break', or return from a lambda");
  } else {
    refuse(statement.getBeginLoc(),
           fmt::format("amrcc does not support this kind of statement ({}) in a kernel", statement.getStmtClassName()),
           "write it in standard C++");
  }
  state_ = State::unreached();
}

void Interpreter::declare(const VarDecl& declaration) {
  if (!declaration.hasLocalStorage()) return;
  const QualType type = declaration.getType();
  if (type->isVariableArrayType())
    refuse(declaration.getLocation(), "an array in a kernel must have a constant size",
           "give it the greatest size that it needs, or make the size a template parameter");
  notify(&Observer::on_local, &declaration, type, declaration.getLocation());
  const Expr* initialiser = declaration.getInit();
  const bool has_value = initialiser != nullptr && !(type->isArrayType() && isa<StringLiteral>(initialiser));
  // What the compiler works out is no part of the kernel, and may recurse or allocate.
  const bool is_folded = declaration.isUsableInConstantExpressions(*context_) && !holds_pointer(type) &&
                         type.isDestructedType() == QualType::DK_none && declaration.evaluateValue() != nullptr;
  Value value = has_value && !is_folded ? evaluate(*initialiser) : unknown(type, declaration.getLocation());
  if (is_folded) value = layout_.from_constant(*declaration.evaluateValue(), type);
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
  const int open = taken.reached() && not_taken.reached() ? 1 : 0;
  open_branches_ += open;
  state_ = std::move(taken);
  execute(statement.getThen());
  const State after_then = std::exchange(state_, std::move(not_taken));
  execute(statement.getElse());
  open_branches_ -= open;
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

  if (!state_.reached()) return;
  llvm::DenseMap<const SwitchCase*, State> entries;
  const SwitchCase* fallback = nullptr;
  Wide unmatched = value.upper - value.lower + 1;
  for (const SwitchCase* label = statement.getSwitchCaseList(); label != nullptr; label = label->getNextSwitchCase()) {
    if (const auto* numbered = dyn_cast<CaseStmt>(label)) {
      const Interval common = matches(*numbered);
      State& entry = entries.try_emplace(label, common.is_empty() ? State::unreached() : state_).first->second;
      if (common.is_empty()) continue;
      unmatched -= common.upper - common.lower + 1;
      if (!value.is_exact() && !statement.getCond()->HasSideEffects(*context_))
        narrow(entry, *statement.getCond(), common);
    } else {
      fallback = label;
    }
  }
  if (fallback != nullptr) entries.try_emplace(fallback, unmatched > 0 ? state_ : State::unreached());

  const State entry = std::exchange(state_, State::unreached());
  jumps_.push_back({.is_loop = false, .is_in_doubt = !value.is_exact()});
  const auto* block = dyn_cast<CompoundStmt>(statement.getBody());
  const auto parts = block != nullptr ? std::vector<const Stmt*>(block->body_begin(), block->body_end())
                                      : std::vector<const Stmt*>{statement.getBody()};
  for (const Stmt* part : parts) {
    while (true) {
      if (const auto* attributed = dyn_cast<AttributedStmt>(part)) part = attributed->getSubStmt();
      const auto* label = dyn_cast<SwitchCase>(part);
      if (label == nullptr) break;
      state_.join(entries.find(label)->second);
      entries.erase(label);
      part = label->getSubStmt();
    }
    execute(part);
  }
  if (!entries.empty())
    refuse(statement.getBeginLoc(), "amrcc does not support a case label inside another statement of its switch",
           "move the label out of that statement");
  state_.join(jumps_.back().broken);
  jumps_.pop_back();
  if (fallback == nullptr && unmatched > 0) state_.join(entry);
}

void Interpreter::execute_loop(const Loop& loop) {
  const std::int64_t first_step = steps_;
  const int earlier_returns = frame().returns;
  Jumps& jumps = jumps_.emplace_back();
  State ended = State::unreached();
  int turns = 0;
  bool counted = true;
  bool is_endless = false;
  while (state_.reached()) {
    count_step(loop.statement->getBeginLoc());
    notify(&Observer::on_stretch_start);
    State before = state_;
    const int first_local = next_object_;
    execute(loop.condition_variable);
    const bool untested = turns == 0 && isa<DoStmt>(loop.statement);
    if (loop.condition != nullptr && !untested) {
      auto [taken, not_taken] = branch(*loop.condition);
      counted = counted && !(taken.reached() && not_taken.reached());
      ended.join(not_taken);
      state_ = std::move(taken);
      if (!state_.reached()) {
        notify(&Observer::on_stretch_end, false);
        break;
      }
    }
    jumps.is_in_doubt = !counted;
    jumps.may_have_ended = turns > 0 && (!counted || jumps.broken.reached() || frame().returns > earlier_returns);
    ++turns;
    execute(loop.element);
    execute(loop.body);
    state_.join(std::exchange(jumps.continued, State::unreached()));
    execute(loop.increment);
    state_.destroy_from(first_local);
    notify(&Observer::on_stretch_end, !counted && turns > 1);
    if (untested || !state_.reached()) continue;

    if (!counted || jumps.may_have_ended) state_.forget_changed_reals(before);
    const bool is_patient = steps_ < patient_steps && work_ < patient_work;
    if (turns > (counted && is_patient ? most_exact_turns : fewest_exact_turns)) {
      counted = false;
      is_endless = true;
      const State after = std::exchange(state_, before);
      state_.widen(after);
    }
    if (state_ == before) {
      counted = false;
      break;
    }
  }
  state_ = std::move(ended);
  state_.join(jumps.broken);
  const bool may_break = jumps.broken.reached();
  jumps_.pop_back();
  notify(&Observer::on_loop_end, LoopSummary{.statement = loop.statement,
                                             .depth = jumps_.size(),
                                             .turns = turns,
                                             .steps = steps_ - first_step,
                                             .has_condition = loop.condition != nullptr,
                                             .has_increment = loop.increment != nullptr,
                                             .is_counted = counted,
                                             .is_endless = is_endless,
                                             .is_long = turns > most_exact_turns,
                                             .may_break = may_break});
}

}  // namespace amrcc
