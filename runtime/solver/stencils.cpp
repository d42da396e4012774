// The operator A p = div(beta grad p), and its smoothers. In 2D, `bz` is any field and is not read.
#include <array>

#include "solver/relaxation.hpp"

namespace amr::detail::stencils {

/// What a cell's two faces along `axis` add to the diagonal.
template <int D>
double diagonal_along(const Extent& extent, Point<D> at, int axis, double lower, double upper) {
  return ((at.at_boundary(axis, Side::lower) ? extent.boundaries[axis][0] * lower : lower) +
          (at.at_boundary(axis, Side::upper) ? extent.boundaries[axis][1] * upper : upper)) *
         (1 / (at.spacing(axis) * at.spacing(axis)));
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

/// The same as `relax` on a grid of one level, where no flux is shared with a finer cell, and at three times the speed.
/// `couplings` are 1 / spacing^2. It knows no colours, and its step has no relaxation, since all cells have one
/// diagonal.
template <int D>
[[amr::kernel]] void relax_uniform(In<double, D> p, In<double, D> f, Out<double, D> out, Step step,
                                   std::array<double, 3> couplings) {
  double image = 0;
  for (int axis = 0; axis < D; ++axis)
    image += ((p.along(axis, 1) - p()) - (p() - p.along(axis, -1))) * couplings[axis];
  out() = (step.keep * p()) + (step.plain * ((step.source * f()) + step.offset + (step.image * image)));
}

using In2 = In<double, 2>;
using In3 = In<double, 3>;
template void relax(In2, In2, Out<double, 2>, Point<2>, Step, Extent);
template void relax(In3, In3, Out<double, 3>, Point<3>, Step, Extent);
template void relax_uniform(In2, In2, Out<double, 2>, Step, std::array<double, 3>);
template void relax_uniform(In3, In3, Out<double, 3>, Step, std::array<double, 3>);
template void relax_weighted(In2, In2, In2, In2, In2, Out<double, 2>, Point<2>, Step, Extent);
template void relax_weighted(In3, In3, In3, In3, In3, Out<double, 3>, Point<3>, Step, Extent);

}  // namespace amr::detail::stencils
