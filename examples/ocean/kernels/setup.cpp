// The shape of the basin, the first state, and the passage between levels.
#include <numbers>

#include "water.hpp"

namespace ocean {

/// The mesh's coordinates, and the rotation.
struct Planet {
  double metres;   ///< in one unit of x or y, at the equator
  double radians;  ///< the same, and 0 on a plane
  double coriolis;
  double beta;  ///< from the southern boundary
  double south;
  double length;
  int gyres;
};

[[amr::kernel]] void survey(SurfaceOut<Chart> chart, amr::Point<2> p, Planet planet) {
  constexpr double rotation = 7.2921e-5;
  const double y = p.position()[1];
  const double latitude = planet.radians * y;
  const double share = (y - planet.south) / planet.length;
  chart() = {std::cos(latitude),
             planet.coriolis + (planet.beta * (y - planet.south)) + (2 * rotation * std::sin(latitude)),
             std::sin(latitude) / std::cos(latitude) * planet.radians / planet.metres,
             planet.gyres == 0 ? 1 : -std::cos(planet.gyres * std::numbers::pi * share), share};
}

/// The finest grid, on which a table gives the depth of each column.
struct Floor {
  std::array<int, 2> cells;
  std::array<bool, 2> periodic;
  int level;
};

inline double depth_at(amr::Table<double> depths, const Floor& floor, int i, int j) {
  const auto is_outside = [&](int index, int axis) {
    return !floor.periodic[axis] && (index < 0 || index >= floor.cells[axis]);
  };
  if (is_outside(i, 0) || is_outside(j, 1)) return 0;
  return depths[((j + floor.cells[1]) % floor.cells[1] * floor.cells[0]) + ((i + floor.cells[0]) % floor.cells[0])];
}

/// A face is open as far down as the shallower of its two columns.
[[amr::upward]] void carve(std::array<double, 3>& sums, Out at_rest, Out open_x, Out open_y, SurfaceOut<> depth_x,
                           SurfaceOut<> depth_y, SurfaceOut<> column, SurfaceOut<> per_area, Point p,
                           amr::Table<double> depths, Floor floor, Planet planet) {
  const int ratio = 1 << (floor.level - p.level());
  const int first_i = p.index(0) * ratio;
  const int first_j = p.index(1) * ratio;
  const double top = p.shifted(0, 0, 1).position(amr::face(2))[2];
  const auto wet = [&](int i, int j) {
    return std::clamp(depth_at(depths, floor, first_i + i, first_j + j) + top, 0.0, p.spacing(2));
  };
  const auto cosine_at = [&](double row) {
    return std::cos(planet.radians * (p.position(amr::node)[1] + (row * p.spacing(1) / ratio)));
  };
  double volume = 0;
  double across_x = 0;
  double across_y = 0;
  for (int row = 0; row < ratio; ++row) {
    double in_row = 0;
    for (int i = 0; i < ratio; ++i) in_row += wet(i, row);
    volume += in_row * cosine_at(row + 0.5);
    across_x += std::min(wet(-1, row), wet(0, row));
    across_y += std::min(wet(row, -1), wet(row, 0));
  }
  at_rest() = volume / ratio / ratio;
  open_x() = across_x / ratio;
  open_y() = cosine_at(0) * across_y / ratio;
  depth_x() = sums[0] += across_x / ratio;
  depth_y() = sums[1] += cosine_at(0) * across_y / ratio;
  column() = sums[2] += volume / ratio / ratio;
  per_area() = over(p.spacing(2), volume / ratio / ratio);
}

/// A value that goes from `surface` to `deep` over the thermocline, or evenly down to `depth` without one.
struct Profile {
  double surface;
  double deep;
};
struct FirstState {
  Profile temperature;
  Profile salinity;
  double thermocline;
  double depth;
  double lock;           ///< the x to the west of which the water is colder
  double lock_contrast;  ///< by this much
  double wave;           ///< the height of a half cosine along x
  double west;
  double width;
};

[[amr::kernel]] void stratify(Out t, Out s, Point p, FirstState first) {
  const auto [x, y, z] = p.position();
  const double share = first.thermocline > 0 ? std::exp(z / first.thermocline) : 1 + (z / first.depth);
  t() = first.temperature.deep + (share * (first.temperature.surface - first.temperature.deep)) -
        (x < first.lock ? first.lock_contrast : 0);
  s() = first.salinity.deep + (share * (first.salinity.surface - first.salinity.deep));
}

/// A cell for which a file has no value takes that of the cell above it.
[[amr::downward]] void pour(std::array<double, 2>& above, In t, In s, In at_rest, amr::Out<Water, 3> water, Point p,
                            FirstState first) {
  above = {std::isnan(t()) ? above[0] : t(), std::isnan(s()) ? above[1] : s()};
  const double elevation = first.wave * std::cos(std::numbers::pi * (p.position()[0] - first.west) / first.width);
  const bool is_wet = at_rest() > 0;
  water() = {at_rest() * (is_top(p) ? 1 + (elevation / p.spacing(2)) : 1), is_wet ? above[0] : 0, is_wet ? above[1] : 0,
             0};
}

[[amr::downward]] void weigh(double& level, amr::InOut<Water, 3> water, In at_rest, SurfaceOut<> elevation, Point p,
                             Seawater sea) {
  if (is_top(p)) level = elevation_of(water(), at_rest(), p);
  elevation() = level;
  water()[buoyancy] = sea.buoyancy_of(water()[temperature], water()[salinity], -p.position()[2]);
}

/// Children come with their parent's thickness. This gives each what the finer floor leaves it, and then shifts the
/// four together so that they hold what they held. It leaves other cells as they are, to rounding.
[[amr::kernel]] void settle(amr::In<Water, 3> water, In at_rest, Surface<> elevation, amr::Out<Water, 3> settled,
                            Point p) {
  const auto for_each_sibling = [&](auto visit) {
    for (int dy = 0; dy < 2; ++dy)
      for (int dx = 0; dx < 2; ++dx) visit(dx - (p.index(0) & 1), dy - (p.index(1) & 1));
  };
  const auto guess = [&](int dx, int dy) {
    return at_rest(dx, dy, 0) * (is_top(p) ? 1 + (elevation(dx, dy) / p.spacing(2)) : 1);
  };
  double held = 0;
  double room = 0;
  double excess = 0;
  for_each_sibling([&](int dx, int dy) {
    held += water(dx, dy, 0)[thickness];
    room += at_rest(dx, dy, 0);
    excess += water(dx, dy, 0)[thickness] - guess(dx, dy);
  });
  const auto filled = [&](int dx, int dy) {
    return guess(dx, dy) + (is_top(p) ? at_rest(dx, dy, 0) * over(excess, room) : 0);
  };
  Water own = water();
  for_each_sibling([&](int dx, int dy) {
    const Water other = water(dx, dy, 0);
    for (int c = temperature; c <= salinity; ++c)
      own[c] += over(other[thickness] - filled(dx, dy), held) * (other[c] - water()[c]);
  });
  own[thickness] = filled(0, 0);
  settled() = at_rest() > 0 ? own : Water{};
}

[[amr::kernel]] void close_faces(InOut u, InOut v, In open_x, In open_y) {
  if (open_x() == 0) u() = 0;
  if (open_y() == 0) v() = 0;
}

[[amr::restrict]] Water mix_children(amr::In<Water, 2> fine) {
  Water sum{};
  for (int dy = 0; dy < 2; ++dy)
    for (int dx = 0; dx < 2; ++dx) {
      const Water child = fine(dx, dy);
      sum[thickness] += child[thickness];
      for (int c = temperature; c <= buoyancy; ++c) sum[c] += child[thickness] * child[c];
    }
  const double each = over(1, sum[thickness]);
  return {sum[thickness] / 4, each * sum[temperature], each * sum[salinity], each * sum[buoyancy]};
}

/// Interpolates a pressure along y and then along x, where `at(dx, dy)` is `land` in a dry cell. Beside a coast it is
/// one-sided. Any error of first order in the gradient would drive a current along the whole interface.
template <class At>
double tilted(At at, amr::Child<2> child) {
  const auto towards = [](int side, double lower, double own, double upper) {
    const double rise = (upper < land ? upper : own) - (lower < land ? lower : own);
    return own < land ? own + (side * rise * (std::max(lower, upper) < land ? 0.125 : 0.25)) : land;
  };
  const auto in_column = [&](int dx) { return towards(child.side(1), at(dx, -1), at(dx, 0), at(dx, 1)); };
  return towards(child.side(0), in_column(-1), in_column(0), in_column(1));
}

/// Linear between wet cells. Tracers get no new extrema.
[[amr::prolong]] Water share_water(amr::In<Water, 2> coarse, amr::Child<2> child) {
  Water own = coarse();
  if (own[thickness] <= 0) return own;
  own[buoyancy] =
      tilted([&](int dx, int dy) { return coarse(dx, dy)[thickness] > 0 ? coarse(dx, dy)[buoyancy] : land; }, child);
  for (int axis = 0; axis < 2; ++axis) {
    const Water lower = coarse.along(axis, -1);
    const Water upper = coarse.along(axis, 1);
    if (lower[thickness] <= 0 || upper[thickness] <= 0) continue;
    for (int c = temperature; c <= salinity; ++c) {
      const double below = coarse()[c] - lower[c];
      const double above = upper[c] - coarse()[c];
      own[c] += child.side(axis) * (below * above <= 0 ? 0 : (std::abs(below) < std::abs(above) ? below : above)) / 4;
    }
  }
  return own;
}

[[amr::restrict]] double mean_elevation(Surface<> fine) {
  double sum = 0;
  double wet = 0;
  for (int dy = 0; dy < 2; ++dy)
    for (int dx = 0; dx < 2; ++dx) {
      sum += fine(dx, dy) < land ? fine(dx, dy) : 0;
      wet += fine(dx, dy) < land ? 1 : 0;
    }
  return wet > 0 ? sum / wet : land;
}

[[amr::prolong]] double tilt_elevation(Surface<> coarse, amr::Child<2> child) {
  return tilted([&](int dx, int dy) { return coarse(dx, dy); }, child);
}

}  // namespace ocean
