// The operator where cells differ in size: on a grid that does not fill its mesh, and in the columns of a layered one.
#include <algorithm>
#include <array>
#include <limits>

#include "solver/relaxation.hpp"

namespace amr::detail::stencils {

/// What joins a cell to its neighbour on one side.
struct Link {
  double conductance;
  bool leaves;  ///< the used cells
  bool meets_boundary;
};

template <int D>
Link link(In<double, D> beta, Point<D> at, const Extent& extent, int axis, int side) {
  const int cells = extent.cells[axis];
  const auto width = [&](int index) { return index == cells - 1 ? extent.last_width[axis] : 1; };
  const int own = at.index(axis);
  const int other = own + (2 * side) - 1;
  const bool leaves = other < 0 || other >= cells || at.at_boundary(axis, side == 0 ? Side::lower : Side::upper);
  const bool meets_boundary = leaves && !extent.periodic[axis];
  const double stretch = axis == 2 ? at.shifted_along(axis, (2 * side) - 1).spacing(axis) / at.spacing(axis) : 1;
  const double closeness = meets_boundary
                               ? extent.boundaries[axis][side] / width(own)
                               : (cells > 1 ? 2 : 0) / (width(own) + (stretch * width(other < 0 ? cells - 1 : other)));
  return {beta.along(axis, side) * closeness / (at.spacing(axis) * at.spacing(axis)), leaves, meets_boundary};
}

/// For a uniform grid of any extent, whose boundaries hold zero. It is slow, but such grids are small.
template <int D>
[[amr::kernel]] void relax_uneven(In<double, D> p, In<double, D> f, In<double, D> bx, In<double, D> by,
                                  In<double, D> bz, Out<double, D> out, Point<D> at, Step step, Extent extent) {
  double image = 0;
  double diagonal = 0;
  bool is_used = true;
  for (int axis = 0; axis < D; ++axis) {
    const In<double, D> beta = axis == 0 ? bx : (axis == 1 ? by : bz);
    is_used = is_used && at.index(axis) < extent.cells[axis];
    for (int side = 0; side < 2; ++side) {
      const auto [conductance, leaves, meets_boundary] = link(beta, at, extent, axis, side);
      const int distance = leaves ? std::clamp(extent.unused[axis] + 1, 1, 4) : 1;
      image += conductance * ((meets_boundary ? 0 : p.along(axis, ((2 * side) - 1) * distance)) - p());
      diagonal += conductance;
    }
  }
  out() = is_used ? outcome(step, at, p(), f(), image, diagonal) : 0;
}

/// The equations of a column, with its neighbours held fixed, in a form that takes no division to solve.
using Factors = std::array<double, 3>;
enum Factor : int { of_residual, of_below, of_above };  // NOLINT(performance-enum-size): it is an index

/// Gaussian elimination. `grounded` is the share of the pivot below that does not come from its tie to this cell.
/// Subtracting that tie from the pivot would lose every digit in a flat cell.
[[amr::upward]] void factorise(double& grounded, In<double, 3> bx, In<double, 3> by, In<double, 3> bz,
                               Out<Factors, 3> factors, Point<3> at, Extent extent) {
  const Link below = link(bz, at, extent, 2, 0);
  const Link above = link(bz, at, extent, 2, 1);
  double rest = (below.conductance * (below.leaves ? 1 : grounded)) + (above.leaves ? above.conductance : 0);
  for (int side = 0; side < 2; ++side)
    rest += link(bx, at, extent, 0, side).conductance + link(by, at, extent, 1, side).conductance;
  const double tie = above.leaves ? 0 : above.conductance;
  const bool is_used = at.index(0) < extent.cells[0] && at.index(1) < extent.cells[1];
  // A solid cell has no equation, and the top of a column that is closed all round has one too many.
  const double inverse = is_used && rest + tie > 0 ? 1 / (rest + tie) : 0;
  factors() = {inverse, below.leaves ? 0 : below.conductance * inverse, tie * inverse};
  grounded = rest * inverse;
}

[[amr::upward]] void eliminate(double& below, In<double, 3> residual, In<Factors, 3> factors, Out<double, 3> out) {
  out() = below = (factors()[of_residual] * residual()) + (factors()[of_below] * below);
}

/// Of `step`, only `keep`, the relaxations and the colour count. A column has one colour.
[[amr::downward]] void substitute(double& above, In<double, 3> eliminated, In<Factors, 3> factors, InOut<double, 3> p,
                                  Point<3> at, Step step) {
  above = eliminated() + (factors()[of_above] * above);
  const double weight = at.near_level_jump(1) ? step.relaxation_at_interfaces : step.relaxation;
  p() = (step.keep != 0 ? p() : 0) + (((at.index(0) + at.index(1)) & 1) != step.resting_colour ? weight * above : 0);
}

/// The integral of the square of what the last bit of p adds to the residual, through the ties between layers.
[[amr::sum]] double rounding_in_columns(In<double, 3> p, In<double, 3> bz, Point<3> at) {
  const double noise =
      std::numeric_limits<double>::epsilon() * p() * (bz() + bz(0, 0, 1)) / (at.spacing(2) * at.spacing(2));
  return noise * noise * at.volume();
}

using In2 = In<double, 2>;
using In3 = In<double, 3>;
template void relax_uneven(In2, In2, In2, In2, In2, Out<double, 2>, Point<2>, Step, Extent);
template void relax_uneven(In3, In3, In3, In3, In3, Out<double, 3>, Point<3>, Step, Extent);

}  // namespace amr::detail::stencils
