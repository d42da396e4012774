// What is measured and shown.
#include <limits>

#include "water.hpp"

namespace ocean {

inline constexpr double nothing = std::numeric_limits<double>::quiet_NaN();

/// Volume, and the integrals of temperature, salinity and half of the squared speed.
[[amr::sum]] std::array<double, 4> contents(amr::In<Water, 3> water, In u, In v, Point p, double metres) {
  const double volume = water()[thickness] * (metres * p.spacing(0)) * (metres * p.spacing(1));
  return {volume, volume * water()[temperature], volume * water()[salinity],
          volume * ((u() * u()) + (u(1, 0, 0) * u(1, 0, 0)) + (v() * v()) + (v(0, 1, 0) * v(0, 1, 0))) / 4};
}

/// The highest temperature, minus the lowest, and the greatest component of the velocity.
[[amr::max]] std::array<double, 3> extremes(amr::In<Water, 3> water, In u, In v) {
  const bool is_wet = water()[thickness] > 0;
  return {is_wet ? water()[temperature] : -HUGE_VAL, is_wet ? -water()[temperature] : -HUGE_VAL,
          std::max({std::abs(u()), std::abs(u(1, 0, 0)), std::abs(v()), std::abs(v(0, 1, 0))})};
}

[[amr::kernel]] void unpack(amr::In<Water, 3> water, Out t, Out s) {
  t() = water()[thickness] > 0 ? water()[temperature] : nothing;
  s() = water()[thickness] > 0 ? water()[salinity] : nothing;
}

/// Of the top layer. The vorticity is the mean over the cell's four corners.
[[amr::upward]] void skim(double& most, amr::In<Water, 3> water, In u, In v, Surface<> elevation, Surface<Chart> chart,
                          SurfaceOut<> warmth, SurfaceOut<> vorticity, SurfaceOut<> height, SurfaceOut<> swirl, Point p,
                          double metres) {
  const double dx = metres * p.spacing(0) * chart()[cosine];
  const double dy = metres * p.spacing(1);
  const auto at_corner = [&](int i, int j) {
    return ((v(i, j, 0) - v(i - 1, j, 0)) / dx) - ((u(i, j, 0) - u(i, j - 1, 0)) / dy);
  };
  const double mean = (at_corner(0, 0) + at_corner(1, 0) + at_corner(0, 1) + at_corner(1, 1)) / 4;
  const bool is_wet = water()[thickness] > 0;
  warmth() = is_wet ? water()[temperature] : nothing;
  vorticity() = is_wet ? mean : nothing;
  height() = is_wet ? elevation() : nothing;
  swirl() = most = std::max(most, is_wet ? std::abs(mean) * std::max(dx, dy) : 0);
}

/// The blocks that overlap `box` are always refined. It lists x0, x1, y0 and y1.
[[amr::tag]] amr::Tag follow_eddies(Surface<> swirl, amr::Point<2> p, double tolerance, std::array<double, 4> box) {
  const auto overlaps = [&](int axis) {
    const double centre = p.position()[axis];
    const double half = 0.499 * p.spacing(axis);
    return centre + half > box[axis + axis] && centre - half < box[axis + axis + 1];
  };
  if (swirl() > tolerance || (overlaps(0) && overlaps(1))) return amr::Tag::refine;
  return swirl() > tolerance / 3 ? amr::Tag::keep : amr::Tag::coarsen;
}

}  // namespace ocean
