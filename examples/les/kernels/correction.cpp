// The SMAC correction, before and after the solver.
#include <amr/kernel.hpp>

#include "les/kernels/fluxes.hpp"

namespace les {

/// Sets up the equation for the potential, and returns the flow out of the domain.
template <int D>
[[amr::sum]] double diverge(In<D> u, In<D> v, In<D> w, Out<D> divergence, Out<D> potential, Point<D> p) {
  double sum = 0;
  for (int axis = 0; axis < D; ++axis) sum += 0.5 * shear(u, v, w, p, axis, axis);
  divergence() = sum;
  potential() = 0;
  return sum * p.volume();
}

template <int D>
[[amr::kernel]] void correct(InOut<D> u, InOut<D> v, InOut<D> w, InOut<D> pressure, In<D> potential, In<D> stencil,
                             Point<D> p, double per_second) {
  const auto change = [&](int a) { return is_free(stencil, a) * slope(potential, p, a); };
  u() -= change(0);
  v() -= change(1);
  if constexpr (D == 3) w() -= change(2);
  pressure() += air(stencil()) * per_second * potential();
}

template <int D>
[[amr::kernel]] void midway(In<D> before, In<D> after, Out<D> mean) {
  mean() = 0.5 * (before() + after());
}

using I2 = In<2>;
using I3 = In<3>;
using O2 = Out<2>;
using O3 = Out<3>;
template double diverge(I2, I2, I2, O2, O2, Point<2>);
template double diverge(I3, I3, I3, O3, O3, Point<3>);
template void midway(I2, I2, O2);
template void midway(I3, I3, O3);
template void correct(InOut<2>, InOut<2>, InOut<2>, InOut<2>, I2, I2, Point<2>, double);
template void correct(InOut<3>, InOut<3>, InOut<3>, InOut<3>, I3, I3, Point<3>, double);

}  // namespace les
