#include "mesh/spreading.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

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

/// Moves the points into the domain and sorts them. Taps that then agree become one.
void tidy(const Domain& domain, Axes nodal, int level, int axis, std::vector<Tap>& taps) {
  const int cells = domain.cells(axis, level);
  for (Tap& tap : taps)
    tap.point = domain.periodic[axis] ? static_cast<int>((std::int64_t{tap.point} + cells) % cells)
                                      : std::clamp(tap.point, 0, has(nodal, axis) ? cells : cells - 1);
  std::ranges::sort(taps);
  std::size_t kept = 0;
  for (const Tap& tap : taps)
    if (kept > 0 && taps[kept - 1].point == tap.point && taps[kept - 1].from == tap.from)
      taps[kept - 1].weight += tap.weight;
    else
      taps[kept++] = tap;
  taps.resize(kept);
}

/// Cuts sorted taps into runs whose points have the same surroundings.
std::vector<std::span<const Tap>> runs_of(std::span<const Tap> taps, int edge, bool is_nodal_along) {
  const auto kind_of = [&](const Tap& tap) {
    return std::pair(tap.point / edge, is_nodal_along && tap.point % edge == 0);
  };
  std::vector<std::span<const Tap>> runs;
  while (!taps.empty()) {
    runs.emplace_back(taps.begin(),
                      std::ranges::find_if(taps, [&](const Tap& tap) { return kind_of(tap) != kind_of(taps[0]); }));
    taps = taps.subspan(runs.back().size());
  }
  return runs;
}

std::vector<Tap> on_other_level(std::span<const Tap> taps, bool is_nodal_along, bool finer) {
  std::vector<Tap> others;
  others.reserve(2 * taps.size());
  for (const Tap& tap : taps) {
    const auto [first, share] = relatives(tap.point, is_nodal_along, finer);
    others.push_back({first, tap.from, tap.weight * (1 - share)});
    if (share != 0) others.push_back({first + 1, tap.from, tap.weight * share});
  }
  return others;
}

void spread_runs(const Layout& layout, Axes nodal, int level, const std::array<std::span<const Tap>, 3>& runs,
                 const std::function<void(const Portion&)>& take) {
  const Domain& domain = layout.domain();
  const Surroundings around(layout, nodal, level, {runs[0][0].point, runs[1][0].point, runs[2][0].point});
  const bool finer = around.finest > level;
  Taps taps;
  for (int axis = 0; axis < 3; ++axis)
    taps[axis] = around.finest != level && axis < domain.cut_axes()
                     ? on_other_level(runs[axis], has(nodal, axis), finer)
                     : std::vector(runs[axis].begin(), runs[axis].end());
  if (around.finest != level) return spread(layout, nodal, level + (finer ? 1 : -1), std::move(taps), take);

  double density = 1;
  for (int axis = 0; axis < domain.cut_axes(); ++axis) density /= around.length(axis) * domain.spacing(axis, level);
  for (int axis = 0; axis < domain.dimensions; ++axis)
    for (Tap& tap : taps[axis]) {
      if (domain.is_layered(axis)) tap.weight /= domain.layers->extent(tap.point, has(nodal, axis));
      tap.point += around.local[axis] - runs[axis][0].point;
    }
  for (const auto& [block, sides, its_level] : around.touching)
    if (its_level == level && (sides == 0 || layout.has_upper_side(block, sides))) take({block, sides, &taps, density});
}

}  // namespace

void spread(const Layout& layout, Axes nodal, int level, Taps taps, const std::function<void(const Portion&)>& take) {
  const Domain& domain = layout.domain();
  std::array<std::vector<std::span<const Tap>>, 3> runs;
  for (int axis = 0; axis < 3; ++axis) {
    tidy(domain, nodal, level, axis, taps[axis]);
    runs[axis] = runs_of(taps[axis], domain.edge(axis, level), has(nodal, axis));
  }
  for (const auto z : runs[2])
    for (const auto y : runs[1])
      for (const auto x : runs[0]) spread_runs(layout, nodal, level, {x, y, z}, take);
}

}  // namespace amr::detail
