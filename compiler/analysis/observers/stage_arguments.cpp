#include "analysis/observers/stage_arguments.hpp"

#include <algorithm>
#include <bit>

#include <clang/AST/Expr.h>

#include "frontend/signatures.hpp"

namespace amrcc {

using namespace clang;

namespace {

StageArgument::Origin origin_of_accessor(const Cell& cell, const LibraryClass& type, const amr::detail::Index& origin) {
  const Parameter::Kind kind = type.kind;
  const auto shift = fixed_shift(cell);
  if (!shift || (kind != Parameter::Kind::in && kind != Parameter::Kind::point)) return StageArgument::Varying{};
  StageArgument::Shifted shifted{std::nullopt, *shift};
  for (int axis = 0; axis < type.dimensions; ++axis) shifted.shift[axis] -= origin[axis];
  if (kind == Parameter::Kind::in) shifted.field = std::get<Accessor>(cell).choices.front().field;
  return shifted;
}

StageArgument::Origin origin_of_value(const Evaluation& at, QualType type, const Value& value, const Expr& written) {
  if (std::holds_alternative<Interval>(value.front()) && at.layout().range(type)) {
    const Interval known = at.as_interval(value.front(), type);
    if (!known.is_exact()) return StageArgument::Varying{};
    return StageArgument::Integer{static_cast<std::int64_t>(known.lower)};
  }
  if (llvm::APFloat real(0.0); is_real(type) && written.EvaluateAsFloat(real, at.context()) && real.isFinite())
    return StageArgument::Real{std::bit_cast<std::uint64_t>(real.convertToDouble())};
  if (const CXXRecordDecl* record = type->getAsCXXRecordDecl();
      record != nullptr && record->isEmpty() && !record->isLambda() && record->isAggregate())
    return StageArgument::Empty{};

  const auto* given = std::get_if<Given>(&value.front());
  if (given == nullptr) return StageArgument::Varying{};
  for (std::int64_t cell = 0; cell < std::ssize(value); ++cell)
    if (value[cell] != Cell(Given{given->parameter, given->cell + cell})) return StageArgument::Varying{};
  const QualType whole = at.declaration().getParamDecl(given->parameter)->getType().getNonReferenceType();
  if (at.context().hasSameUnqualifiedType(whole, type)) return StageArgument::Passed{given->parameter, std::nullopt};
  const auto byte = at.layout().find_part(whole, given->cell, type);
  if (!byte) return StageArgument::Varying{};
  return StageArgument::Passed{given->parameter, byte};
}

}  // namespace

std::optional<amr::detail::Index> fixed_shift(const Cell& accessor) {
  const auto* known = std::get_if<Accessor>(&accessor);
  if (known == nullptr || known->choices.size() != 1) return std::nullopt;
  const Offsets& shift = known->choices.front().shift;
  if (!std::ranges::all_of(shift, &Interval::is_exact)) return std::nullopt;
  const auto along = [&](int axis) { return static_cast<int>(shift[axis].lower); };
  return amr::detail::Index{along(0), along(1), along(2)};
}

StageArgument describe_stage_argument(const Evaluation& at, const ParmVarDecl& parameter, const Value& value,
                                      const Expr& written, const amr::detail::Index& origin) {
  const QualType type = parameter.getType().getNonReferenceType();
  const auto library = as_library_class(type->getAsCXXRecordDecl());
  return {.origin =
              library ? origin_of_accessor(value.front(), *library, origin) : origin_of_value(at, type, value, written),
          .type = spell_type(type, at.context()),
          .is_rvalue = parameter.getType()->isRValueReferenceType()};
}

}  // namespace amrcc
