// What runs at the start of a run, at a regrid, or on few of its steps.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <amr/app/noise.hpp>
#include <amr/kernel.hpp>

#include "les/kernels/air.hpp"
#include "les/kernels/fluxes.hpp"

namespace les {

/// In 2D, `roofs` is a plan view.
template <int D>
[[amr::kernel]] void carve(Out<D> fluid, Point<D> p, amr::Table<float> roofs, Plot plot) {
  const double roof = p.level() == plot.level ? plot.in(roofs, p) : 0;
  fluid() = roof > (D == 3 ? p.position()[D - 1] : 0) ? 0 : 1;
}

/// Narrows the scheme of this `order` beside buildings, and turns it upwind near coarse-fine interfaces and an outflow.
/// `through` is as in `Sides`.
template <int D>
[[amr::kernel]] void choose_stencil(In<D> fluid, Out<D> stencil, Point<D> p, int order, std::array<int, 2> through) {
  constexpr int depth = D == 3 ? 2 : 0;
  double room = 3;
  for (int z = -depth; z <= depth; ++z)
    for (int y = -2; y <= 2; ++y)
      for (int x = -2; x <= 2; ++x) {
        const double distance = std::max({std::abs(x), std::abs(y), std::abs(z)});
        room = std::min(room, distance + 3 * fluid.shifted_along(0, x).shifted_along(1, y).along(D - 1, z));
      }
  bool is_upwind = order % 2 == 1 || p.near_level_jump(4);
  for (int axis = 0; axis < 2; ++axis)
    for (int k = 0; k < 4; ++k)
      is_upwind |= (through[axis] > 0 && p.shifted_along(axis, k).at_boundary(axis, amr::Side::upper)) ||
                   (through[axis] < 0 && p.shifted_along(axis, -k).at_boundary(axis, amr::Side::lower));
  const int reach = std::max((order + 1) / 2, is_upwind ? 2 : 1);
  stencil() = (is_upwind ? -1 : 1) * std::min<double>(room, reach);
}

/// The area of the side on which the air leaves along `axis`, and the volume that enters opposite it in a second.
template <int D>
[[amr::sum]] std::array<double, 2> measure_passage(In<D> fluid, Point<D> p, int axis, int sense,
                                                   amr::Table<double> wind, amr::Table<float> ground, Plot plot) {
  const double area = fluid() * p.volume() / p.spacing(axis);
  const bool is_first = p.at_boundary(axis, amr::Side::lower);
  const bool is_last = p.at_boundary(axis, amr::Side::upper);
  const double speed = sense * in_profile(wind, plot.share_of_height(ground, p, amr::cell));
  return {(sense > 0 ? is_last : is_first) ? area : 0, (sense > 0 ? is_first : is_last) ? area * speed : 0};
}

/// What a velocity has at the start, besides its profile.
struct Stirring {
  double vortex = 0;  ///< the speed of Taylor and Green's
  std::array<double, 3> wavenumber{};
  double noise = 0;
  double noise_top = 0;
};

/// `axis` is that of a velocity, or -1 for a scalar.
template <int D>
[[amr::kernel]] void begin(Out<D> q, In<D> stencil, Point<D> p, int axis, amr::Table<double> profile,
                           amr::Table<float> ground, Plot plot, Stirring stirring) {
  const amr::Centring centring = axis < 0 ? amr::cell : amr::face(axis);
  const std::array<double, D> x = p.position(centring);
  double vortex = stirring.vortex;
  double open = axis < 0 ? 1 : air(stencil());
  for (int a = 0; a < D; ++a) {
    vortex *= std::cos(stirring.wavenumber[a] * x[a] - (a == axis ? std::numbers::pi / 2 : 0));
    open *= a == axis ? air(stencil.along(a, -1)) : 1;
  }
  const double noise = amr::app::noise_at({p.index(0), p.index(1), p.index(D - 1), axis});
  const double mean = in_profile(profile, plot.share_of_height(ground, p, centring));
  q() = open * (mean + vortex + (x[D - 1] < stirring.noise_top ? stirring.noise * noise : 0));
}

/// Judges the second differences of the velocity.
template <int D>
[[amr::tag]] amr::Tag rough(In<D> u, In<D> v, In<D> w, double tolerance) {
  double most = 0;
  for (int a = 0; a < D; ++a)
    for (int b = 0; b < D; ++b) {
      const In<D> q = component(u, v, w, a);
      most = std::max(most, std::abs(q.along(b, -1) - 2 * q() + q.along(b, 1)));
    }
  return most > tolerance ? amr::Tag::refine : most < tolerance / 8 ? amr::Tag::coarsen : amr::Tag::keep;
}

/// Adds to the air within a ball, most at its centre, and returns the amount. A period is 0 along an axis that is not
/// periodic.
template <int D>
[[amr::sum]] double release(InOut<D> scalar, In<D> stencil, Point<D> p, std::array<double, 3> centre,
                            std::array<double, 3> periods, double radius, double peak) {
  double r2 = 0;
  for (int a = 0; a < D; ++a) {
    const double apart = p.position()[a] - centre[a];
    const double nearest = periods[a] > 0 ? apart - periods[a] * std::floor(apart / periods[a] + 0.5) : apart;
    r2 += nearest * nearest;
  }
  const double weight = air(stencil()) * std::max(1 - r2 * (1 / (radius * radius)), 0.0);
  scalar() += peak * weight;
  return weight * p.volume();
}

using Profile = amr::Table<double>;
using Heights = amr::Table<float>;
template void carve(Out<2>, Point<2>, Heights, Plot);
template void carve(Out<3>, Point<3>, Heights, Plot);
template void choose_stencil(In<2>, Out<2>, Point<2>, int, std::array<int, 2>);
template void choose_stencil(In<3>, Out<3>, Point<3>, int, std::array<int, 2>);
template std::array<double, 2> measure_passage(In<2>, Point<2>, int, int, Profile, Heights, Plot);
template std::array<double, 2> measure_passage(In<3>, Point<3>, int, int, Profile, Heights, Plot);
template void begin(Out<2>, In<2>, Point<2>, int, Profile, Heights, Plot, Stirring);
template void begin(Out<3>, In<3>, Point<3>, int, Profile, Heights, Plot, Stirring);
template amr::Tag rough(In<2>, In<2>, In<2>, double);
template amr::Tag rough(In<3>, In<3>, In<3>, double);
template double release(InOut<2>, In<2>, Point<2>, std::array<double, 3>, std::array<double, 3>, double, double);
template double release(InOut<3>, In<3>, Point<3>, std::array<double, 3>, std::array<double, 3>, double, double);

}  // namespace les
