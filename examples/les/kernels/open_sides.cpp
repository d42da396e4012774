// The sides through which the air comes in and leaves.
#include <amr/kernel.hpp>

#include "les/kernels/air.hpp"
#include "les/kernels/fluxes.hpp"

namespace les {

template <int D>
[[amr::boundary]] double carry_in(Point<D> p, amr::Table<double> profile, double top) {
  return in_profile(profile, p.position()[D - 1] / top);
}

/// The velocity along `axis`. `speed` is the profile of the mean wind's magnitude.
template <int D>
[[amr::boundary]] double flow_in(In<D> stencil, Point<D> p, int axis, amr::Table<double> wind, amr::Table<double> speed,
                                 amr::Table<float> ground, Plot plot, amr::Table<Gust> gusts, double time) {
  const std::array<double, D> x = p.position(amr::face(axis));
  double swing = 0;
  for (const Gust& gust : gusts) {
    double angle = gust.phase - gust.frequency * time;
    for (int a = 0; a < D; ++a) angle += gust.wavenumber[a] * x[a];
    swing += gust.amplitude[axis] * std::cos(angle);
  }
  const double share = plot.share_of_height(ground, p, amr::face(axis));
  return air(stencil()) * (in_profile(wind, share) + swing * in_profile(speed, share));
}

/// The velocity is carried out over the `distance`, in the `sense` of the axis. `excess` makes the outflow equal the
/// inflow.
template <int D>
[[amr::boundary]] double flow_out(In<D> start, In<D> u, In<D> stencil, Point<D> p, int axis, int sense, double distance,
                                  double excess) {
  const auto rise_along = [&](int a) {
    return (u() - (sense > 0 ? u.along(a, -1) : u.along(a, 1))) * (1 / p.spacing(a));
  };
  const double rise = axis == 0 ? rise_along(0) : rise_along(1);
  return air(stencil()) * (start() - distance * rise - sense * excess);
}

using Profile = amr::Table<double>;
template double carry_in(Point<2>, Profile, double);
template double carry_in(Point<3>, Profile, double);
template double flow_in(In<2>, Point<2>, int, Profile, Profile, amr::Table<float>, Plot, amr::Table<Gust>, double);
template double flow_in(In<3>, Point<3>, int, Profile, Profile, amr::Table<float>, Plot, amr::Table<Gust>, double);
template double flow_out(In<2>, In<2>, In<2>, Point<2>, int, int, double, double);
template double flow_out(In<3>, In<3>, In<3>, Point<3>, int, int, double, double);

}  // namespace les
