#pragma once

#include <cstddef>
#include <span>

#include "field/field_state.hpp"

namespace amr::detail {

/// Gives every rank the values of a box, which may reach beyond the domain. Each rank computes the part nearest to its
/// own blocks. Requires that `host` holds zeros, and that the excerpt fills it. Collective.
void gather_box(FieldState& field, const Excerpt& excerpt, std::span<std::byte> host);

}  // namespace amr::detail
