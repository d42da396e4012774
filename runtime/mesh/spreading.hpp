// Hands amounts at points of any level on to the points that the mesh stores, so that none of them is lost.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "mesh/layout.hpp"

namespace amr::detail {

/// Along one axis, a point takes this share of the amounts that have the index `from`.
struct Tap {
  int point;
  int from;
  double weight;

  friend auto operator<=>(const Tap&, const Tap&) = default;
};
/// A point takes the product of its shares along the three axes. An axis that the mesh lacks has one tap, {0, 0, 1}.
using Taps = std::array<std::vector<Tap>, 3>;

/// Points that one block stores. A nodal value on the upper sides of several blocks has a place in each.
struct Portion {
  Node block;
  Axes sides;        ///< of its upper side, or 0
  const Taps* taps;  ///< in the order of their points, which count from the first of the cells or the upper side
  double density;    ///< turns what the taps give into an amount over the volume that a point stands for
};

/// Calls `take` for each portion. Points that lie beyond a boundary are moved onto it.
void spread(const Layout& layout, Axes nodal, int level, Taps taps, const std::function<void(const Portion&)>& take);

}  // namespace amr::detail
