#pragma once

#include <optional>

#include "analysis/interpreter/evaluation.hpp"

namespace amrcc {

/// The shift of an accessor that is the same at every point.
std::optional<amr::detail::Index> fixed_shift(const Cell& accessor);

/// Describes an argument of a stage in terms of the kernel's parameters. `value` is what it holds or refers to,
/// `written` is its expression, and `origin` is the offset of the call from the kernel's point.
StageArgument describe_stage_argument(const Evaluation& at, const clang::ParmVarDecl& parameter, const Value& value,
                                      const clang::Expr& written, const amr::detail::Index& origin);

}  // namespace amrcc
