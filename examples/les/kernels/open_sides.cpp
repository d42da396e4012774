// The air comes in at the lower end of x, and leaves at the upper.
#include <amr/kernel.hpp>

#include "les/kernels/fluxes.hpp"

namespace les {

/// `in_buildings` is 0 for a velocity, and 1 for a scalar.
template <int D>
[[amr::boundary]] double flow_in(In<D> stencil, Point<D> p, Inflow inflow, amr::Centring centring,
                                 double in_buildings) {
  return std::max(air(stencil()), in_buildings) * inflow.at(p.position(centring)[D - 1]);
}

/// The velocity is carried out over the `distance`. `excess` makes the outflow equal the inflow.
template <int D>
[[amr::boundary]] double flow_out(In<D> start, In<D> u, In<D> stencil, Point<D> p, double distance, double excess) {
  return air(stencil.along(0, -1)) * (start() - distance * slope(u, p, 0) - excess);
}

template double flow_in(In<2>, Point<2>, Inflow, amr::Centring, double);
template double flow_in(In<3>, Point<3>, Inflow, amr::Centring, double);
template double flow_out(In<2>, In<2>, In<2>, Point<2>, double, double);
template double flow_out(In<3>, In<3>, In<3>, Point<3>, double, double);

}  // namespace les
