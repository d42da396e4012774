#pragma once

#include <cstdint>
#include <vector>

#include "mesh/layout.hpp"

namespace amr::detail {

/// By slot: how many blocks away the nearest one is that touches another level or rank or, with `to_boundaries`, a
/// boundary. It is at most 255.
std::vector<std::uint8_t> block_depths(const Layout& layout, bool to_boundaries);

}  // namespace amr::detail
