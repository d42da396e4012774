#pragma once

#include <cstdint>
#include <vector>

#include "mesh/layout.hpp"

namespace amr::detail {

/// The faces across one axis at which blocks meet coarser ones. A flux through them belongs to the finer side, but the
/// coarser block's rank computes it, since that rank uses it. The finer blocks beside one face count as one, which is
/// as large as the coarser block. Only its position is set.
struct FineFaces {
  FineFaces(Backend& backend, const Layout& layout, int axis);

  std::vector<Plane> planes;
  std::int64_t size = 0;
  /// For the lower and the upper side of each block, by slot: where the finer neighbour's face starts, or -1.
  Mirrored<std::int64_t> table;
};

}  // namespace amr::detail
