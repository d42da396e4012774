// What the kernels of all grids share: the shape of a grid, and one step of relaxation.
#pragma once

#include <array>

#include <amr/kernel.hpp>

namespace amr::detail::stencils {

/// A mesh has a multiple of 4 cells along each axis. A grid with another number leaves the last ones unused.
struct Extent {
  std::array<int, 3> cells{};
  std::array<int, 3> unused{};
  std::array<double, 3> last_width{1, 1, 1};  ///< after an odd number was halved, the last cell is narrower
  std::array<bool, 3> periodic{};
  std::array<std::array<double, 2>, 3> boundaries{};  ///< 2 for Dirichlet, which is half a cell away, and 0 for Neumann
};

/// out = keep p + (plain + relaxation / diagonal) (source f + offset + image A p), and keep p alone in solid cells. One
/// kernel thus applies the operator, takes residuals and smooths.
struct Step {
  double keep = 0;
  double plain = 1;
  double relaxation = 0;
  double relaxation_at_interfaces = 0;
  double source = 1;
  double offset = 0;
  double image = -1;
  int resting_colour = -1;  ///< cells whose indices add up to this, modulo 2, stay as they are
};

template <int D>
double outcome(const Step& step, Point<D> at, double p, double f, double image, double diagonal) {
  int colour = 0;
  for (int axis = 0; axis < D; ++axis) colour += at.index(axis);
  const double gain =
      step.plain + ((at.near_level_jump(1) ? step.relaxation_at_interfaces : step.relaxation) / diagonal);
  const double change = gain * ((step.source * f) + step.offset + (step.image * image));
  return (step.keep * p) + (diagonal > 0 && (colour & 1) != step.resting_colour ? change : 0);
}

/// Between the centres of the cell and of the one below it. Only layers differ in size.
template <int D>
double distance_below(Point<D> at, int axis) {
  return axis == 2 ? (at.spacing(axis) + at.shifted_along(axis, -1).spacing(axis)) / 2 : at.spacing(axis);
}

}  // namespace amr::detail::stencils
