#include "mesh/spreading.hpp"

#include <algorithm>
#include <cmath>

namespace amr::detail {
namespace {

/// The blocks that touch a point: the one in which it lies, and for a sample on its lower sides those beyond them.
struct Surroundings {
  Surroundings(const Layout& layout, Axes sampled, int level, const Index& point) {
    const Domain& domain = layout.domain();
    Index home{};
    for (int axis = 0; axis < 3; ++axis) {
      home[axis] = point[axis] >> domain.edge_log2(axis, level);
      local[axis] = point[axis] & (domain.edge(axis, level) - 1);
      if (has(sampled, axis) && local[axis] == 0) planes |= 1U << axis;
    }
    for (Axes sides = 0; sides < 8; ++sides) {
      if (!is_subset(sides, planes)) continue;
      const auto block = domain.neighbour(home, {-int{has(sides, 0)}, -int{has(sides, 1)}, -int{has(sides, 2)}});
      if (!block) continue;
      touching.push_back({*block, sides, layout.level(*block)});
      finest = std::max(finest, touching.back().level);
    }
  }

  /// In cells of the finest level. A sample stands for half of the cell on each side of it.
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
    Index block;
    Axes sides;
    int level;
  };

  Index local{};
  Axes planes = 0;
  std::vector<Touching> touching;
  int finest = 0;
};

/// The children or the parents of a point.
Box relatives(const Domain& domain, Axes sampled, const Index& point, bool finer) {
  Box box{{}, {1, 1, 1}};
  for (int axis = 0; axis < domain.dimensions; ++axis)
    box = finer ? box.with(axis, 2 * point[axis], has(sampled, axis) ? 1 : 2)
                : box.with(axis, point[axis] / 2, has(sampled, axis) ? 1 + (point[axis] % 2) : 1);
  return box;
}

}  // namespace

void spread(const Layout& layout, Axes sampled, int level, Index point, double amount, std::vector<Portion>& portions) {
  const Domain& domain = layout.domain();
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const int cells = domain.cells(axis, level);
    point[axis] = domain.periodic[axis] ? (point[axis] + cells) % cells
                                        : std::clamp(point[axis], 0, has(sampled, axis) ? cells : cells - 1);
  }
  const Surroundings around(layout, sampled, level, point);
  if (around.finest != level) {
    const bool finer = around.finest > level;
    const Box box = relatives(domain, sampled, point, finer);
    for (int k = box.lower[2]; k < box.upper(2); ++k)
      for (int j = box.lower[1]; j < box.upper(1); ++j)
        for (int i = box.lower[0]; i < box.upper(0); ++i)
          spread(layout, sampled, level + (finer ? 1 : -1), {i, j, k}, amount / static_cast<double>(volume(box.size)),
                 portions);
    return;
  }
  double density = amount;
  for (int axis = 0; axis < domain.dimensions; ++axis) density /= around.length(axis) * domain.spacing(axis, level);
  for (const auto& [block, sides, its_level] : around.touching)
    if (its_level == level && (sides == 0 || layout.has_rim(block, sides)))
      portions.push_back({block, sides, around.local, density});
}

}  // namespace amr::detail
