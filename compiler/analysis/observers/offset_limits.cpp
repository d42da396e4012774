#include "analysis/observers/offset_limits.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/observers/field_uses.hpp"

namespace amrcc {

using namespace clang;

namespace {

using amr::detail::max_reach;

/// A range of offsets that is wider than this comes from a type, and not from the user's numbers.
constexpr int widest_bound = 100;

/// An offset other than the centre whose sum is even.
std::optional<amr::detail::Index> first_of_own_colour(const Offsets& offsets) {
  ComponentUse use;
  include(use, offsets);
  for (const auto& offset : use.offsets)
    if (offset != amr::detail::Index{} && (offset[0] + offset[1] + offset[2]) % 2 == 0) return offset;
  return std::nullopt;
}

/// Whether a point's index or position enters the expression through sums, products and local variables alone.
bool grows_with_position(const Expr& expression, int depth = 16) {
  const Expr* bare = expression.IgnoreParenCasts()->IgnoreImplicit();
  const auto grows = [&](const Expr* part) {
    return part != nullptr && depth > 0 && grows_with_position(*part, depth - 1);
  };
  if (const auto* e = dyn_cast<BinaryOperator>(bare))
    return (e->isAdditiveOp() || e->getOpcode() == BO_Mul) ? grows(e->getLHS()) != grows(e->getRHS())
                                                           : e->getOpcode() == BO_Div && grows(e->getLHS());
  if (const auto* e = dyn_cast<UnaryOperator>(bare)) return e->getOpcode() == UO_Minus && grows(e->getSubExpr());
  if (const auto* e = dyn_cast<CXXOperatorCallExpr>(bare))
    return e->getOperator() == OO_Subscript && grows(e->getArg(0));
  if (const auto* e = dyn_cast<DeclRefExpr>(bare))
    return isa<VarDecl>(e->getDecl()) && grows(cast<VarDecl>(e->getDecl())->getInit());
  const auto* call = dyn_cast<CXXMemberCallExpr>(bare);
  return call != nullptr && as_library_class(call->getRecordDecl()) &&
         llvm::is_contained({"index", "position"}, as_method_call(*call)->name());
}

}  // namespace

void OffsetLimits::on_shift(const MethodCall& call) {
  for (const Expr* argument : call.arguments)
    if (const auto* cut = dyn_cast<ImplicitCastExpr>(argument);
        cut != nullptr && cut->getCastKind() == CK_FloatingToIntegral)
      if (llvm::APFloat real(0.0); cut->getSubExpr()->EvaluateAsFloat(real, at->context()) && !real.isInteger())
        at->refuse(argument->getExprLoc(), "an offset must be a whole number of points",
                   "for a value between points, average its neighbours, or keep it in a field on the faces");
}

void OffsetLimits::on_read(const FieldRead& read) {
  for (int axis = 0; axis < at->function().dimensions; ++axis) {
    check_offset(read, axis);
    if (read.offsets[axis].is_empty()) return;
  }
  if (at->function().role == Role::red_black && read.field == 0) check_colour(read);
}

void OffsetLimits::check_offset(const FieldRead& read, int axis) {
  const Interval allowed = allowed_offsets(at->function().role);
  const Interval found = read.found[axis];
  const Interval kept = read.offsets[axis];
  if (kept == found && allowed.contains(found)) return;
  const std::optional<int> reach = at->function().stated_reach;
  const bool is_bounded = found.upper - found.lower <= widest_bound;
  const auto is_written_out = [&](const Expr* argument) {
    const auto value = argument->getIntegerConstantExpr(at->context());
    return value && exact_cell(*value) == Cell(found);
  };
  const auto loop = llvm::any_of(read.call->arguments, is_written_out) ? std::nullopt : at->loop_that_may_have_ended();
  if (!reach && !is_bounded) refuse_unbounded(read, axis);
  if (!reach || (kept.is_empty() && !loop))
    throw beyond_limit(read, axis, found, !loop && (found.is_exact() || intersection(found, allowed).is_empty()));
  if (kept.is_empty()) {
    if (!reads_beyond_.contains(*loop)) reads_beyond_.emplace(*loop, beyond_limit(read, axis, found, false));
  } else if ((is_bounded || *reach > allowed.upper) && !warnings_->has_one_at(at->users_place(read.place))) {
    const Interval promised = is_bounded ? found : intersection(found, {-*reach, *reach});
    if (promised != kept) warnings_->add(beyond_limit(read, axis, promised, false));
  }
}

/// If the source itself bounds the loop, a stated reach that cuts it shorter is more likely a slip than a promise.
void OffsetLimits::on_loop_end(const LoopSummary& loop) {
  if (auto read = reads_beyond_.extract(loop.depth); read && !loop.is_endless) warnings_->add(std::move(read.mapped()));
}

void OffsetLimits::check_colour(const FieldRead& read) const {
  if (const auto offset = first_of_own_colour(read.offsets))
    at->refuse(
        read.place,
        fmt::format("'{}' may be read at ({}), which has the point's own colour and changes in the same half sweep",
                    at->function().parameters[read.field].name,
                    fmt::join(offset->begin(), offset->begin() + at->function().dimensions, ", ")),
        {{at->declaration().getBeginLoc(),
          "read only offsets whose sum is odd, or use an [[amr::kernel]] with a second field"}});
}

void OffsetLimits::refuse_unbounded(const FieldRead& read, int axis) const {
  const MethodCall& call = *read.call;
  SourceLocation place = read.place;
  std::string spelling;
  Refusal::Remark fix{at->declaration().getBeginLoc(),
                      fmt::format("add [[amr::reach(n)]] to state how far '{}' reads", at->function().name)};
  if (!call.arguments.empty()) {
    const Expr& argument = *call.arguments[call.name() == "along" ? 1 : axis];
    if (!argument.isIntegerConstantExpr(at->context())) {
      place = argument.getBeginLoc();
      if (grows_with_position(argument))
        fix = {place,
               "an offset counts from the point, and this one grows with the point's position. For values that lie far "
               "away, take a slice or an array on the host, and pass it as an amr::Table"};
      spelling = Lexer::getSourceText(CharSourceRange::getTokenRange(argument.getSourceRange()),
                                      at->context().getSourceManager(), at->context().getLangOpts());
    }
  }
  at->refuse(place,
             fmt::format("cannot bound the offset {}at which '{}' is read",
                         spelling.empty() ? "" : "'" + spelling + "' ", at->function().parameters[read.field].name),
             {std::move(fix)});
}

/// Unless it `is_sure`, the offset may only be one that the analysis could not rule out.
Refusal OffsetLimits::beyond_limit(const FieldRead& read, int axis, const Interval& offset, bool is_sure) const {
  const std::optional<int> reach = at->function().stated_reach;
  Interval allowed = allowed_offsets(at->function().role);
  std::string limit = fmt::format("a stencil reaches at most {} points", max_reach);
  Refusal::Remark fix{SourceLocation(), "split the stencil into two kernels, with a field between them"};
  if (at->function().role == Role::prolong) {
    limit = "a prolongation reaches at most 2 coarse points";
    fix.text = "interpolate from the offsets -2 to 2";
  } else if (at->function().role == Role::restrict) {
    limit = "a restriction reads only the children, at offsets 0 and 1";
    fix.text = "count offsets from the lowest child, and smooth the field with a kernel if it needs more";
  }
  if (reach && (allowed.contains(offset) || (!is_sure && allowed.contains({-*reach, *reach})))) {
    allowed = {-*reach, *reach};
    limit = fmt::format("the stated reach is {}", *reach);
    fix = {at->declaration().getBeginLoc(), is_sure ? "raise the reach, or leave it out for amrcc to find"
                                                    : "raise the reach, or keep the offset within it with std::clamp"};
  } else if (!reach && !is_sure) {
    fix = {at->declaration().getBeginLoc(),
           fmt::format("add [[amr::reach(n)]] to state how far '{}' reads", at->function().name)};
  }
  const auto furthest = static_cast<std::int64_t>(offset.lower < allowed.lower ? offset.lower : offset.upper);
  return at->remark(
      read.place,
      fmt::format("'{}' {} read at offset {} along axis {}, but {}", at->function().parameters[read.field].name,
                  is_sure && offset.is_exact() ? "is" : "may be", furthest, axis, limit),
      {std::move(fix)});
}

}  // namespace amrcc
