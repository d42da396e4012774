// What the optional parts add to a Runge-Kutta stage, or to a step.
#include <amr/kernel.hpp>

#include "les/kernels/air.hpp"
#include "les/kernels/facet.hpp"
#include "les/kernels/fluxes.hpp"

namespace les {

/// The area of the leaves in a unit of volume.
[[amr::kernel]] void plant(Out<3> foliage, Point<3> p, amr::Table<Column> columns, Plot plot) {
  const Column column = columns[p.level() == plot.level ? p.index(1) * plot.cells[0] + p.index(0) : 0];
  foliage() = p.level() == plot.level && column.has_leaves(p.index(2)) ? column.foliage : 0;
}

inline double speed_at_centre(In<3> u, In<3> v, In<3> w) {
  const double x = u() + u(1, 0, 0);
  const double y = v() + v(0, 1, 0);
  const double z = w() + w(0, 0, 1);
  return 0.5 * std::sqrt(x * x + y * y + z * z);
}

[[amr::kernel]] void measure_speed(In<3> u, In<3> v, In<3> w, Out<3> speed) { speed() = speed_at_centre(u, v, w); }

[[amr::max]] double fastest_in_leaves(In<3> u, In<3> v, In<3> w, In<3> foliage) {
  return foliage() * speed_at_centre(u, v, w);
}

/// `slowing` is the leaves' drag coefficient times the step.
[[amr::kernel]] void resist(In<3> u, In<3> v, In<3> w, In<3> foliage, InOut<3> u_next, InOut<3> v_next, InOut<3> w_next,
                            double slowing) {
  const auto loss = [&](int a) {
    double square = 0;
    for (int b = 0; b < 3; ++b) square += velocity_at(u, v, w, a, b) * velocity_at(u, v, w, a, b);
    return slowing * between(foliage, a) * std::sqrt(square) * component(u, v, w, a)();
  };
  u_next() -= loss(0);
  v_next() -= loss(1);
  w_next() -= loss(2);
}

/// Adds a tendency that depends on the height alone, to the velocity along `axis`, or to a scalar if that is -1.
[[amr::kernel]] void nudge(InOut<3> q, In<3> stencil, Point<3> p, int axis, amr::Table<double> tendency, double top,
                           double dt) {
  const double open = axis == 0 ? is_free(stencil, 0) : (axis == 1 ? is_free(stencil, 1) : 1);
  q() += open * dt * in_profile(tendency, p.position()[2] / top);
}

[[amr::kernel]] void add_source(InOut<3> q, In<3> rate, double dt) { q() += dt * rate(); }

[[amr::kernel]] void set_all(Out<3> q, double value) { q() = value; }

}  // namespace les
