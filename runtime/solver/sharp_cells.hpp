#pragma once

#include <span>

#include "field/field_state.hpp"

namespace amr::detail {

/// Where beta changes by more than this factor, the solution has a kink or a step that no polynomial follows.
inline constexpr double sharp_contrast = 30;

/// The coarse cells at coarse-fine interfaces whose prolongation would reach across such a change, or into a solid.
/// `beta` has a field for the faces of each axis. Every rank gets all. Collective.
SharpCells find_sharp_cells(std::span<FieldState* const> beta);

}  // namespace amr::detail
