// Hands an amount at a point of any level on to the points that the mesh stores, so that none of it is lost.
#pragma once

#include <vector>

#include "mesh/layout.hpp"

namespace amr::detail {

/// One place where a point is stored. A nodal value on the upper sides of several blocks has a place in each.
struct Portion {
  Node block;
  Axes sides;      ///< of its upper side, or 0
  Index local;     ///< from the first point of the cells or the upper side
  double density;  ///< the part of the amount, over the volume that the point stands for
};

/// Appends the portions of `amount`. `point` lies within the domain or one point outside it, and is then moved inside.
void spread(const Layout& layout, Axes nodal, int level, Index point, double amount, std::vector<Portion>& portions);

}  // namespace amr::detail
