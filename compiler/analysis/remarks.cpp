// The interpreter's errors and warnings.
#include <algorithm>

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/core.h>

#include "analysis/interpreter.hpp"

namespace amrcc {

using namespace clang;

std::string Interpreter::title_of(const FunctionDecl& function) {
  return isLambdaCallOperator(&function) ? "a lambda" : fmt::format("'{}'", function.getNameAsString());
}

bool Interpreter::in_library(SourceLocation place) const {
  return place.isInvalid() || context_->getSourceManager().isInSystemHeader(place);
}

SourceLocation Interpreter::users_place(SourceLocation place) const {
  for (auto called = frames_.rbegin(); called != frames_.rend() && in_library(place); ++called) place = called->call;
  return place;
}

Refusal Interpreter::remark(SourceLocation place, std::string text, std::vector<Refusal::Remark> notes) const {
  constexpr std::size_t longest_chain = 12;
  Refusal whole{{place, std::move(text)}};
  for (std::size_t depth = frames_.size(); depth-- > 1;) {
    const Frame& called = frames_[depth];
    if (in_library(whole.error.place))
      whole.error.place = called.call;
    else if (!in_library(called.call))
      whole.notes.push_back({called.call, fmt::format("in the call of {} here", title_of(*called.function))});
  }
  // The last call is the one that tells which kernel is meant.
  if (whole.notes.size() > longest_chain) {
    whole.notes.back().text += fmt::format(", after {} that are not shown", whole.notes.size() - longest_chain);
    whole.notes.erase(whole.notes.begin() + longest_chain - 1, whole.notes.end() - 1);
  }
  if (!function_->template_parameters.empty())
    whole.notes.push_back(
        {declaration_->getPointOfInstantiation(), fmt::format("in '{}', instantiated here", function_->full_name)});
  for (Refusal::Remark& note : notes) {
    if (in_library(note.place)) note.place = whole.error.place;
    whole.notes.push_back(std::move(note));
  }
  return whole;
}

void Interpreter::refuse(SourceLocation place, std::string text, std::vector<Refusal::Remark> notes) const {
  throw remark(place, std::move(text), std::move(notes));
}

void Interpreter::refuse(SourceLocation place, std::string text, const char* fix) const {
  refuse(place, std::move(text), {{SourceLocation(), fix}});
}

void Interpreter::warn(Warning warning) {
  if (warned_.insert(warning.error.place).second) warnings_.push_back(std::move(warning));
}

bool Interpreter::is_certain() const {
  const auto may_skip = [](const Jumps& jumps) {
    return jumps.is_in_doubt || jumps.broken.reached() || jumps.continued.reached();
  };
  return state_.reached() && open_branches_ == 0 && std::ranges::none_of(jumps_, may_skip) &&
         std::ranges::none_of(frames_, [](const Frame& active) { return active.returned.reached(); });
}

Interpreter::Jumps* Interpreter::loop_that_may_have_ended() {
  const auto found = std::find_if(jumps_.rbegin(), jumps_.rend(), std::mem_fn(&Jumps::may_have_ended));
  return found != jumps_.rend() ? &*found : nullptr;
}

}  // namespace amrcc
