#include "mesh/spreading.hpp"

#include <algorithm>
#include <cmath>

namespace amr::detail {
namespace {

/// The blocks that touch a point: the one in which it lies, and for a nodal value on its lower sides those beyond them.
struct Surroundings {
  Surroundings(const Layout& layout, Axes nodal, int level, const Index& point) {
    const Domain& domain = layout.domain();
    Node home{domain.depth(level)};
    for (int axis = 0; axis < 3; ++axis) {
      home.position[axis] = point[axis] / domain.edge(axis, level);
      local[axis] = point[axis] % domain.edge(axis, level);
      if (has(nodal, axis) && local[axis] == 0) planes |= 1U << axis;
    }
    for (Axes sides = 0; sides < 8; ++sides) {
      if (!is_subset(sides, planes)) continue;
      const auto block = domain.neighbour(home, {-int{has(sides, 0)}, -int{has(sides, 1)}, -int{has(sides, 2)}});
      if (!block) continue;
      touching.push_back({*block, sides, layout.level(*block)});
      finest = std::max(finest, touching.back().level);
    }
  }

  /// In cells of the finest level. A nodal value stands for half of the cell on each side of it.
  [[nodiscard]] double length(int axis) const {
    if (!has(planes, axis)) return 1;
    double sum = 0;
    for (const bool below : {false, true}) {
      int level = -1;
      for (const Touching& each : touching)
        if (has(each.sides, axis) == below) level = std::max(level, each.level);
      if (level >= 0) sum += std::ldexp(0.5, finest - level);
    }
    return sum;
  }

  struct Touching {
    Node block;
    Axes sides;
    int level;
  };

  Index local{};
  Axes planes = 0;
  std::vector<Touching> touching;
  int finest = 0;
};

/// Two neighbouring points of another level, and the share of an amount that the second takes.
struct Relatives {
  int first = 0;
  double share = 0;
};

/// Along one axis. Their centroid is the point itself, so that a pair of opposite amounts keeps its moment.
Relatives relatives(int point, bool is_nodal_along, bool finer) {
  if (finer) return {2 * point, is_nodal_along ? 0 : 0.5};
  const bool is_odd = point % 2 != 0;
  if (is_nodal_along) return {point / 2, is_odd ? 0.5 : 0};
  return is_odd ? Relatives{point / 2, 0.25} : Relatives{(point / 2) - 1, 0.75};
}

}  // namespace

void spread(const Layout& layout, Axes nodal, int level, Index point, double amount, std::vector<Portion>& portions) {
  const Domain& domain = layout.domain();
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const int cells = domain.cells(axis, level);
    point[axis] = domain.periodic[axis] ? static_cast<int>((std::int64_t{point[axis]} + cells) % cells)
                                        : std::clamp(point[axis], 0, has(nodal, axis) ? cells : cells - 1);
  }
  const Surroundings around(layout, nodal, level, point);
  if (around.finest != level) {
    const bool finer = around.finest > level;
    for (Axes corner = 0; corner < 1U << domain.cut_axes(); ++corner) {
      Index other = point;
      double part = amount;
      for (int axis = 0; axis < domain.cut_axes(); ++axis) {
        const auto [first, share] = relatives(point[axis], has(nodal, axis), finer);
        other[axis] = first + (has(corner, axis) ? 1 : 0);
        part *= has(corner, axis) ? share : 1 - share;
      }
      if (part != 0) spread(layout, nodal, level + (finer ? 1 : -1), other, part, portions);
    }
    return;
  }
  double density = amount;
  for (int axis = 0; axis < domain.cut_axes(); ++axis) density /= around.length(axis) * domain.spacing(axis, level);
  if (domain.layers) density /= domain.layers->extent(point[2], has(nodal, 2));
  for (const auto& [block, sides, its_level] : around.touching)
    if (its_level == level && (sides == 0 || layout.has_upper_side(block, sides)))
      portions.push_back({block, sides, around.local, density});
}

}  // namespace amr::detail
