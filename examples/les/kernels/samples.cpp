// What goes into the means over time.
#include <algorithm>
#include <array>

#include <amr/kernel.hpp>

#include "les/kernels/fluxes.hpp"

namespace les {

template <int D>
double other_face(In<D> q, int axis) {
  double other = q();
  for (int a = 0; a < D; ++a) other = a == axis ? q.along(a, 1) : other;
  return other;
}

/// A field in the air, and 0 in buildings. It is a velocity along `axis`, or a scalar if that is -1.
template <int D>
[[amr::kernel]] void sample(In<D> q, In<D> stencil, Out<D> result, int axis) {
  result() = air(stencil()) * 0.5 * (q() + other_face(q, axis));
}

/// The same for its square about `means`, which has one for each plane of cells, level after level. So what changes
/// with height across a coarse cell is no variance.
template <int D>
[[amr::kernel]] void sample_square(In<D> q, In<D> stencil, Out<D> result, Point<D> p, int axis,
                                   amr::Table<double> means, int coarsest_planes) {
  const double mean = means[(coarsest_planes << p.level()) - coarsest_planes + p.index(D - 1)];
  const double own = q() - mean;
  const double other = other_face(q, axis) - mean;
  result() = air(stencil()) * 0.5 * (own * own + other * other);
}

/// As the scheme carries it, through the cell's floor.
template <int D>
[[amr::kernel]] void rising_heat(In<D> theta, In<D> speed, In<D> kh, In<D> stencil, Out<D> flux, Point<D> p,
                                 Transport rules) {
  flux() = scalar_flux<D, false>(theta, speed, kh, stencil, p, D - 1, rules);
}

/// The momentum along `A` that the scheme takes from the air beside buildings, where its fluxes are the plain ones.
template <int D, int A>
[[amr::sum]] double building_force(In<D> u, In<D> v, In<D> w, In<D> pressure, In<D> km, In<D> stencil, Point<D> p,
                                   Forces forces) {
  double sum = is_free(stencil, A) * friction(u, v, w, stencil, A, forces.walls);
  for (int b = 0; b < D; ++b) {
    const In<D> below = stencil.shifted_along(b, -1);
    const double flux = momentum_flux<D, true>(u, v, w, km, stencil, p, A, b, forces.viscosity);
    const double passed =
        A == b ? flux + pressure.along(A, -1) : flux * (1 - std::max(buried(below, A), buried(stencil, A)));
    sum += (is_free(below, A) - is_free(stencil, A)) * passed * (1 / p.spacing(b));
  }
  return sum * p.volume();
}

using I2 = In<2>;
using I3 = In<3>;
template void sample(I2, I2, Out<2>, int);
template void sample(I3, I3, Out<3>, int);
template void sample_square(I2, I2, Out<2>, Point<2>, int, amr::Table<double>, int);
template void sample_square(I3, I3, Out<3>, Point<3>, int, amr::Table<double>, int);
template void rising_heat(I2, I2, I2, I2, Out<2>, Point<2>, Transport);
template void rising_heat(I3, I3, I3, I3, Out<3>, Point<3>, Transport);
template decltype(building_force<2, 0>) building_force<2, 0>;
template decltype(building_force<2, 1>) building_force<2, 1>;
template decltype(building_force<3, 0>) building_force<3, 0>;
template decltype(building_force<3, 1>) building_force<3, 1>;
template decltype(building_force<3, 2>) building_force<3, 2>;

}  // namespace les
