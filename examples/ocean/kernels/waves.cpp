// The free surface and the transport of whole columns, in steps that are short enough for surface waves.
#include "water.hpp"

namespace ocean {

using SurfaceInOut = amr::InOut<double, 2>;

/// What the transports across the two cells beside a face add to its own in a second.
using Turning = std::array<double, 2>;

/// `stiffness` is the same for a difference in elevation across it. The Coriolis force does no work in this form.
template <int A>
[[amr::kernel]] void stiffen(Surface<> depth, Surface<> column, Surface<Chart> chart, SurfaceOut<> stiffness,
                             SurfaceOut<Turning> turning, amr::Point<2> p, double gravity, double metres) {
  stiffness() = gravity * depth() / (metres * p.spacing(A) * (A == 0 ? chart()[cosine] : 1));
  const auto in_cell = [&](int k) {
    return over(depth() * chart.along(A, k)[coriolis] * (A == 0 ? 0.25 : -0.25 * chart.along(A, k)[cosine]),
                column.along(A, k));
  };
  turning() = {in_cell(-1), in_cell(0)};
}
template void stiffen<0>(Surface<>, Surface<>, Surface<Chart>, SurfaceOut<>, SurfaceOut<Turning>, amr::Point<2>, double,
                         double);
template void stiffen<1>(Surface<>, Surface<>, Surface<Chart>, SurfaceOut<>, SurfaceOut<Turning>, amr::Point<2>, double,
                         double);

template <int A>
double coriolis_force(Surface<Turning> turning, Surface<> across) {
  const auto in_cell = [&](int k) { return across.along(A, k) + across.shifted_along(A, k).along(1 - A, 1); };
  return (turning()[0] * in_cell(-1)) + (turning()[1] * in_cell(0));
}

/// Bounds on how fast things change, per second.
enum Rate : int { surface_waves, internal_waves, spreading, rotation };  // NOLINT(performance-enum-size): an index

[[amr::max]] std::array<double, 4> fastest(Surface<> stiffness_x, Surface<> stiffness_y, Surface<> per_area,
                                           Surface<> softness, Surface<Chart> chart, amr::Point<2> p, double metres) {
  const double dx = metres * p.spacing(0);
  const double dy = metres * p.spacing(1);
  const double squared =
      2 * per_area() * (((stiffness_x() + stiffness_x(1, 0)) / dx) + ((stiffness_y() + stiffness_y(0, 1)) / dy));
  const double eastwards = dx * chart()[cosine];
  const double is_wet = per_area() > 0 ? 1 : 0;
  return {std::sqrt(squared), std::sqrt(squared * std::max(softness(), 0.0)),
          is_wet * ((4 / (eastwards * eastwards)) + (4 / (dy * dy))), is_wet * std::abs(chart()[coriolis])};
}

/// The slow forces on a column, and the Coriolis force on its mean transport, in the long step before.
using Forces = std::array<double, 2>;

/// Takes from the gain of a column what the short steps compute themselves: the slope of the surface, and the Coriolis
/// force. The rest is known at the start of the long step, and is extrapolated to its middle. `ratio` is that of the
/// step to the one before, and `extrapolation` is as in `Push`.
template <int A>
[[amr::kernel]] void gather_forces(Surface<> gain, Surface<> stiffness, Surface<> elevation, Surface<Turning> turning,
                                   Surface<> mean_across, amr::InOut<Forces, 2> earlier, SurfaceOut<> force,
                                   SurfaceOut<> sum, double dt, double ratio, double extrapolation) {
  const double turn = coriolis_force<A>(turning, mean_across);
  const double now = (gain() / dt) + (stiffness() * (elevation() - elevation.along(A, -1))) - turn -
                     (extrapolation * (turn - earlier()[1]));
  force() = now + (ratio / 2 * (now - earlier()[0]));
  earlier() = {now, turn};
  sum() = 0;
}
template void gather_forces<0>(Surface<>, Surface<>, Surface<>, Surface<Turning>, Surface<>, amr::InOut<Forces, 2>,
                               SurfaceOut<>, SurfaceOut<>, double, double, double);
template void gather_forces<1>(Surface<>, Surface<>, Surface<>, Surface<Turning>, Surface<>, amr::InOut<Forces, 2>,
                               SurfaceOut<>, SurfaceOut<>, double, double, double);

template <int A>
[[amr::kernel]] void drive(Surface<> head, Surface<> stiffness, Surface<Turning> turning, Surface<> across,
                           Surface<> force, SurfaceInOut transport, SurfaceInOut sum, double dt) {
  const double next =
      transport() +
      (dt * (force() + coriolis_force<A>(turning, across) - (stiffness() * (head() - head.along(A, -1)))));
  sum() += transport() = stiffness() > 0 ? next : 0;
}
template void drive<0>(Surface<>, Surface<>, Surface<Turning>, Surface<>, Surface<>, SurfaceInOut, SurfaceInOut,
                       double);
template void drive<1>(Surface<>, Surface<>, Surface<Turning>, Surface<>, Surface<>, SurfaceInOut, SurfaceInOut,
                       double);

/// The transports feel a head that runs ahead of the surface, by `lead` steps. That damps the waves which the long step
/// cannot follow (Demange and others, 2019).
[[amr::kernel]] void heave(Surface<> transport_x, Surface<> transport_y, Surface<> per_area, SurfaceInOut elevation,
                           SurfaceOut<> head, amr::Point<2> p, double dt_per_metre, double lead) {
  const double rise = -per_area() * (((transport_x(1, 0) - transport_x()) * (dt_per_metre / p.spacing(0))) +
                                     ((transport_y(0, 1) - transport_y()) * (dt_per_metre / p.spacing(1))));
  elevation() += rise;
  head() = elevation() + (lead * rise);
}

/// Turns the sum over the short steps into their mean, and into the velocity that the column lacks of that.
[[amr::kernel]] void find_shift(SurfaceInOut sum, Surface<> predicted, Surface<> depth, SurfaceOut<> mean,
                                double per_step) {
  mean() = per_step * sum();
  sum() = over((per_step * sum()) - predicted(), depth());
}

}  // namespace ocean
