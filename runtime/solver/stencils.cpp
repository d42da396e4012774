// The operator A p = div(beta grad p), and the passage between grids. In 2D, `bz` is any field and is not read.
#include <algorithm>
#include <array>
#include <limits>

#include <amr/kernel.hpp>

namespace amr::detail::stencils {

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

/// A mesh has a multiple of 4 cells along each axis. A grid with another number leaves the last ones unused.
struct Extent {
  std::array<int, 3> cells{};
  std::array<int, 3> unused{};
  std::array<double, 3> last_width{1, 1, 1};  ///< after an odd number was halved, the last cell is narrower
  std::array<bool, 3> periodic{};
  std::array<std::array<double, 2>, 3> boundaries{};  ///< 2 for Dirichlet, which is half a cell away, and 0 for Neumann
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

/// What a cell's two faces along `axis` add to the diagonal.
template <int D>
double diagonal_along(const Extent& extent, Point<D> at, int axis, double lower, double upper) {
  return ((at.at_boundary(axis, Side::lower) ? extent.boundaries[axis][0] * lower : lower) +
          (at.at_boundary(axis, Side::upper) ? extent.boundaries[axis][1] * upper : upper)) *
         (1 / (at.spacing(axis) * at.spacing(axis)));
}

/// Between the centres of the cell and of the one below it. Only layers differ in size.
template <int D>
double distance_below(Point<D> at, int axis) {
  return axis == 2 ? (at.spacing(axis) + at.shifted_along(axis, -1).spacing(axis)) / 2 : at.spacing(axis);
}

template <int D>
[[amr::flux]] double gradient(In<double, D> p, Point<D> at, int axis) {
  return (p() - p.along(axis, -1)) * (1 / distance_below(at, axis));
}

template <int D>
[[amr::flux]] double weighted_gradient(In<double, D> p, In<double, D> beta, Point<D> at, int axis) {
  return beta() * (p() - p.along(axis, -1)) * (1 / distance_below(at, axis));
}

template <int D>
[[amr::kernel]] void relax(In<double, D> p, In<double, D> f, Out<double, D> out, Point<D> at, Step step,
                           Extent extent) {
  double image = 0;
  double diagonal = 0;
  for (int axis = 0; axis < D; ++axis) {
    image += (gradient<D>(p.shifted_along(axis, 1), at.shifted_along(axis, 1), axis) - gradient<D>(p, at, axis)) *
             (1 / at.spacing(axis));
    diagonal += diagonal_along(extent, at, axis, 1, 1);
  }
  out() = outcome(step, at, p(), f(), image, diagonal);
}

template <int D>
[[amr::kernel]] void relax_weighted(In<double, D> p, In<double, D> f, In<double, D> bx, In<double, D> by,
                                    In<double, D> bz, Out<double, D> out, Point<D> at, Step step, Extent extent) {
  double image = 0;
  double diagonal = 0;
  for (int axis = 0; axis < D; ++axis) {
    const In<double, D> beta = axis == 0 ? bx : (axis == 1 ? by : bz);
    image +=
        (weighted_gradient<D>(p.shifted_along(axis, 1), beta.shifted_along(axis, 1), at.shifted_along(axis, 1), axis) -
         weighted_gradient<D>(p, beta, at, axis)) *
        (1 / at.spacing(axis));
    diagonal += diagonal_along(extent, at, axis, beta(), beta.along(axis, 1));
  }
  out() = outcome(step, at, p(), f(), image, diagonal);
}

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

/// Adds a correction that is constant over each coarse cell, and makes it linear. One of a cell's two neighbours along
/// an axis has the same parent, so the second difference is the step to the next parent.
template <int D>
[[amr::kernel]] void correct(InOut<double, D> p, In<double, D> coarse, Point<D> at, int least_halved_level) {
  double steps = 0;
  for (int axis = 0; axis < D; ++axis)
    steps += (coarse.along(axis, -1) - coarse()) + (coarse.along(axis, 1) - coarse());
  p() += coarse() + ((at.level() >= least_halved_level ? 0.25 : 0) * steps);
}

/// For each axis and side, the index of the cell that has unused ones there, or -1.
using Gaps = std::array<std::array<int, 2>, 3>;

/// The same, but a step counts less across the tighter face, and not at all across a closed one. Only the first
/// `halved_axes` have steps.
template <int D>
[[amr::kernel]] void correct_weighted(InOut<double, D> p, In<double, D> coarse, In<double, D> bx, In<double, D> by,
                                      In<double, D> bz, Point<D> at, int least_halved_level, Gaps gaps,
                                      int halved_axes) {
  double steps = 0;
  for (int axis = 0; axis < D; ++axis) {
    const In<double, D> beta = axis == 0 ? bx : (axis == 1 ? by : bz);
    const double lower = beta();
    const double upper = beta.along(axis, 1);
    const double below = at.index(axis) == gaps[axis][0] ? 0 : lower * (coarse.along(axis, -1) - coarse());
    const double above = at.index(axis) == gaps[axis][1] ? 0 : upper * (coarse.along(axis, 1) - coarse());
    steps +=
        (axis < halved_axes ? below + above : 0) / std::max(std::max(lower, upper), std::numeric_limits<double>::min());
  }
  p() += coarse() + ((at.level() >= least_halved_level ? 0.25 : 0) * steps);
}

/// Closes the faces of unused cells. The last face is repeated, so that the next grid finds it at an even index.
template <int D>
[[amr::kernel]] void trim(In<double, D> beta, Out<double, D> trimmed, Point<D> at, int face_axis,
                          const Extent& extent) {
  const int axis = std::clamp(face_axis, 0, D - 1);
  bool is_used = true;
  for (int other = 0; other < D; ++other) is_used = is_used && (other == axis || at.index(other) < extent.cells[other]);
  trimmed() = !is_used ? 0 : (at.index(axis) > extent.cells[axis] ? beta.along(axis, -1) : beta());
}

template <int D>
[[amr::kernel]] void harmonic_mean(In<double, D> cells, Out<double, D> faces, Point<D> at, int face_axis) {
  const int axis = std::clamp(face_axis, 0, D - 1);
  const double lower = cells.along(axis, -1);
  const double less = std::min(lower, cells());
  const double own_share = axis == 2 ? at.spacing(D - 1) / distance_below(at, D - 1) : 1;
  const double share = lower < cells() ? 2 - own_share : own_share;
  // No product of the two, which could leave the range of a double.
  faces() = less > 0 ? less * (2 / (share + ((2 - share) * (less / std::max(lower, cells()))))) : 0;
}

/// The least value, which is NaN if one is not finite, and minus the greatest.
template <int D>
[[amr::min]] std::array<double, 2> extremes(In<double, D> beta) {
  return {beta() + (0 * beta()), -beta()};
}

using In2 = In<double, 2>;
using In3 = In<double, 3>;
template void relax(In2, In2, Out<double, 2>, Point<2>, Step, Extent);
template void relax(In3, In3, Out<double, 3>, Point<3>, Step, Extent);
template void relax_weighted(In2, In2, In2, In2, In2, Out<double, 2>, Point<2>, Step, Extent);
template void relax_weighted(In3, In3, In3, In3, In3, Out<double, 3>, Point<3>, Step, Extent);
template void relax_uneven(In2, In2, In2, In2, In2, Out<double, 2>, Point<2>, Step, Extent);
template void relax_uneven(In3, In3, In3, In3, In3, Out<double, 3>, Point<3>, Step, Extent);
template void correct(InOut<double, 2>, In2, Point<2>, int);
template void correct(InOut<double, 3>, In3, Point<3>, int);
template void correct_weighted(InOut<double, 2>, In2, In2, In2, In2, Point<2>, int, Gaps, int);
template void correct_weighted(InOut<double, 3>, In3, In3, In3, In3, Point<3>, int, Gaps, int);
template void trim(In2, Out<double, 2>, Point<2>, int, const Extent&);
template void trim(In3, Out<double, 3>, Point<3>, int, const Extent&);
template void harmonic_mean(In2, Out<double, 2>, Point<2>, int);
template void harmonic_mean(In3, Out<double, 3>, Point<3>, int);
template std::array<double, 2> extremes<2>(In2);
template std::array<double, 2> extremes<3>(In3);

}  // namespace amr::detail::stencils
