// The passage of corrections and of beta between grids. In 2D, `bz` is any field and is not read.
#include <algorithm>
#include <array>
#include <limits>

#include "solver/relaxation.hpp"

namespace amr::detail::stencils {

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
