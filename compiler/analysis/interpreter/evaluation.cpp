#include "analysis/interpreter/evaluation.hpp"

#include <algorithm>

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

namespace amrcc {

using namespace clang;

std::string title_of(const FunctionDecl& function) {
  return isLambdaCallOperator(&function) ? "a lambda" : fmt::format("'{}'", function.getNameAsString());
}

Evaluation::Evaluation(const FunctionDecl& declaration, const Function& function)
    : declaration_(&declaration), function_(&function), context_(&declaration.getASTContext()), layout_(*context_) {}

bool Evaluation::in_library(SourceLocation place) const {
  return place.isInvalid() || context_->getSourceManager().isInSystemHeader(place);
}

SourceLocation Evaluation::users_place(SourceLocation place) const {
  for (auto called = frames_.rbegin(); called != frames_.rend() && in_library(place); ++called) place = called->call;
  return place;
}

Refusal Evaluation::remark(SourceLocation place, std::string text, std::vector<Refusal::Remark> notes) const {
  constexpr std::size_t longest_chain = 12;
  Refusal whole{{place, std::move(text)}};
  for (std::size_t depth = frames_.size(); depth-- > 1;) {
    const Frame& called = frames_[depth];
    if (in_library(whole.error.place))
      whole.error.place = called.call;
    else if (!in_library(called.call))
      whole.notes.push_back({called.call, fmt::format("{} is called here", title_of(*called.function))});
  }
  // The last call is the one that tells which kernel is meant.
  if (whole.notes.size() > longest_chain) {
    whole.notes.back().text +=
        fmt::format(", and leads through {} calls that are not shown", whole.notes.size() - longest_chain);
    whole.notes.erase(whole.notes.begin() + longest_chain - 1, whole.notes.end() - 1);
  }
  if (!function_->template_parameters.empty())
    whole.notes.push_back(
        {declaration_->getPointOfInstantiation(), fmt::format("'{}' is instantiated here", function_->full_name)});
  for (Refusal::Remark& note : notes) {
    if (in_library(note.place)) note.place = whole.error.place;
    whole.notes.push_back(std::move(note));
  }
  return whole;
}

void Evaluation::refuse(SourceLocation place, std::string text, std::vector<Refusal::Remark> notes) const {
  throw remark(place, std::move(text), std::move(notes));
}

void Evaluation::refuse(SourceLocation place, std::string text, const char* fix) const {
  refuse(place, std::move(text), {{SourceLocation(), fix}});
}

bool Evaluation::is_certain() const {
  const auto may_skip = [](const Jumps& jumps) {
    return jumps.is_in_doubt || jumps.broken.reached() || jumps.continued.reached();
  };
  return state_.reached() && open_branches_ == 0 && std::ranges::none_of(jumps_, may_skip) &&
         std::ranges::none_of(frames_, [](const Frame& active) { return active.returned.reached(); });
}

std::optional<std::size_t> Evaluation::loop_that_may_have_ended() const {
  for (std::size_t depth = jumps_.size(); depth-- > 0;)
    if (jumps_[depth].may_have_ended) return depth;
  return std::nullopt;
}

Interval Evaluation::as_interval(const Cell& cell, QualType type) const {
  const auto range = layout_.range(type);
  if (!range) return hull(Interval::of_bits(64, true), Interval::of_bits(64, false));
  const auto* known = std::get_if<Interval>(&cell);
  return known != nullptr ? wrap(*known, *range) : *range;
}

Value Evaluation::read_cells(const Pointer& pointer, const Value& unknown) const {
  std::optional<Value> joined;
  for (const Address& address : pointer.targets) {
    if (address.object == Address::null_object) continue;
    const Value* object = address.object < Address::null_object ? &constants_[Address::null_object - 1 - address.object]
                                                                : state_.find(address.object);
    Value part = unknown;
    if (object != nullptr && address.lies_within(std::ssize(part), object->size()))
      std::copy_n(object->begin() + address.offset, part.size(), part.begin());
    work_ += weight(part) + 8;
    joined = joined ? join(std::move(*joined), part) : std::move(part);
  }
  return std::move(joined).value_or(unknown);
}

Value Evaluation::peek(const Cell& pointer, QualType type) const {
  // No larger object can be made.
  const Value unknown(std::min(layout_.size(type), most_numbers));
  const auto* known = std::get_if<Pointer>(&pointer);
  return known != nullptr ? read_cells(*known, unknown) : unknown;
}

}  // namespace amrcc
