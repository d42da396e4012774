// The horizontal velocity, apart from the fast change of its vertical mean.
#include "water.hpp"

namespace ocean {

struct Mixing {
  double viscosity;    ///< the vertical one, where the water is at rest
  double diffusivity;  ///< the same
  double shear;        ///< what is added to both at a Richardson number of 0
  double convection;   ///< the diffusivity where the water is unstable
};

/// Sums over a column, from which the speed of its internal waves follows.
struct Stratification {
  double viscosity;  ///< at the top of the cell below
  double first_moment;
  double second_moment;
  double fronts;
  double depth;
};

/// Gives the viscosity at the bottom of each cell and the diffusivity at its top, by the rule of Pacanowski and
/// Philander (1981). `softness` bounds the squared speed of internal waves, over that of surface waves.
[[amr::upward]] void assess(Stratification& column, amr::In<Water, 3> water, In u, In v, Out viscosity, Out diffusivity,
                            SurfaceOut<> softness, Point p, Mixing mixing, Seawater sea) {
  const Water own = water();
  const Water above = water(0, 0, 1);
  const double depth = -p.shifted(0, 0, 1).position(amr::face(2))[2];
  const bool is_wet = own[thickness] > 0;
  const double has_layer_above = is_top(p) ? 0 : 1;
  const double jump = sea.buoyancy_of(above[temperature], above[salinity], depth) -
                      sea.buoyancy_of(own[temperature], own[salinity], depth);
  const double stable = has_layer_above * (is_wet ? std::max(jump, 0.0) : 0);
  const double du = (u(0, 0, 1) + u(1, 0, 1) - u() - u(1, 0, 0)) / 2;
  const double dv = (v(0, 0, 1) + v(0, 1, 1) - v() - v(0, 1, 0)) / 2;
  const double distance = (p.spacing(2) + p.shifted(0, 0, 1).spacing(2)) / 2;
  const double shear = (du * du) + (dv * dv) + 1e-20;
  const double damping = shear / (shear + (5 * stable * distance));
  const double stirred = mixing.shear * damping * damping;
  const double tracers = mixing.diffusivity + (stirred * damping) + (jump < 0 ? mixing.convection : 0);
  viscosity() = column.viscosity;
  column.viscosity = mixing.viscosity + stirred;
  diffusivity() = has_layer_above * (is_wet ? tracers : 0);

  const auto contrast = [&](int axis) {
    const Water other = water.along(axis, -1);
    return other[thickness] > 0 ? std::abs(own[buoyancy] - other[buoyancy]) : 0;
  };
  column.first_moment += stable * depth;
  column.second_moment += stable * depth * depth;
  column.fronts += is_wet ? p.spacing(2) * std::max(contrast(0), contrast(1)) : 0;
  column.depth += is_wet ? p.spacing(2) : 0;
  const double per_depth = over(1, column.depth);
  softness() =
      (column.first_moment - (column.second_moment * per_depth) + column.fronts) * per_depth * (1 / sea.gravity);
}

struct Push {
  double dt;
  double extrapolation;  ///< of the Adams-Bashforth step
  double metres;
  double gravity;
  double advection;  ///< 1, or 0 for a linear model
  double viscosity;
  double grip;  ///< of a coast along the flow: 2 for no slip, and 0 for free slip
  double wind;  ///< the stress over the density
  double linear_drag;
  double quadratic_drag;
};

/// What passes down a column of faces. The last three are of the equations for the implicit viscosity.
struct Descent {
  double pressure;  ///< its fall from the cell before the face to the one after it
  double area;
  double tie;
  double grounded;
  double velocity;
};

/// Steps the component along `A`, and eliminates downwards: its new value is `next + factor * the value below`.
/// `u` and `open` are of that component, and `v` and `open_across` of the other.
template <int A>
[[amr::downward]] void accelerate(Descent& above, In u, In v, In open, In open_across, In w, In at_rest,
                                  amr::In<Water, 3> water, In vertical_viscosity, Surface<Chart> chart,
                                  Surface<> elevation, InOut earlier, Out next, Out factor, Point p, const Push& push) {
  constexpr int B = 1 - A;
  const double per_dx = 1 / (push.metres * p.spacing(A));
  const double per_dy = 1 / (push.metres * p.spacing(B));
  const double secant = 1 / chart()[cosine];
  const double per_length = A == 0 ? per_dx * secant : per_dx;
  const double per_width = A == 0 ? per_dy : per_dy * secant;
  const auto own_flow = [&](int k) { return u.along(A, k) * open.along(A, k); };
  const auto cross_flow = [&](int cell, int side) {
    return v.shifted_along(A, cell).along(B, side) * open_across.shifted_along(A, cell).along(B, side);
  };
  const double per_before = over(1, at_rest.along(A, -1));
  const double per_after = over(1, at_rest());
  const double before =
      (cross_flow(-1, 0) + cross_flow(-1, 1)) * per_before * (A == 0 ? 0.5 : 0.5 * chart.along(A, -1)[cosine]);
  const double after = (cross_flow(0, 0) + cross_flow(0, 1)) * per_after * (A == 0 ? 0.5 : 0.5 * chart()[cosine]);
  const auto spin = [&](int cell, double across) {
    return across * (chart.along(A, cell)[coriolis] + (push.advection * chart()[curvature] * (A == 0 ? u() : across)));
  };
  const double turning = (A == 0 ? 0.5 : -0.5) * (spin(-1, before) + spin(0, after));

  // Each side takes half of the difference across it, times the flow through it. That conserves kinetic energy.
  const auto side = [&](int k) { return open.along(B, k) > 0 ? u.along(B, k) - u() : -push.grip * u(); };
  const double carried = (per_dx * (((own_flow(0) + own_flow(1)) * (u.along(A, 1) - u())) +
                                    ((own_flow(-1) + own_flow(0)) * (u() - u.along(A, -1))))) +
                         (per_dy * (((cross_flow(-1, 1) + cross_flow(0, 1)) * side(1)) -
                                    ((cross_flow(-1, 0) + cross_flow(0, 0)) * side(-1)))) +
                         ((w.along(A, -1) + w()) * (u(0, 0, 1) - u())) +
                         ((w.shifted_along(A, -1)(0, 0, -1) + w(0, 0, -1)) * (u() - u(0, 0, -1)));
  const double inertia = turning - (push.advection * over(0.5 * carried, at_rest.along(A, -1) + at_rest()));
  const double friction = push.viscosity * (((u.along(A, 1) - (2 * u()) + u.along(A, -1)) * per_length * per_length) +
                                            ((side(1) + side(-1)) * per_width * per_width));
  const double weight = p.spacing(2) * (water()[buoyancy] - water.along(A, -1)[buoyancy]);
  const double fall = above.pressure + (weight / 2) - (push.gravity * (elevation() - elevation.along(A, -1)));
  const bool is_open = open() > 0;
  const double pushed =
      u() + (push.dt * (inertia + (push.extrapolation * (inertia - earlier())) + friction + (fall * per_length)));
  earlier() = is_open ? inertia : 0;

  const double area = is_top(p) ? open() / p.spacing(2) : above.area;
  const bool is_lowest = open(0, 0, -1) <= 0;
  const double speed = std::sqrt((u() * u()) + (0.25 * (before + after) * (before + after)));
  const double drag = push.dt * area * (push.linear_drag + (push.quadratic_drag * speed));
  const double conductance = push.dt * area * (vertical_viscosity() + vertical_viscosity.along(A, -1)) *
                             (1 / (p.spacing(2) + p.shifted(0, 0, -1).spacing(2)));
  const double tie = is_lowest ? 0 : conductance;
  const double rest = open() + (above.tie * above.grounded) + (is_lowest ? drag : 0);
  const double inverse = is_open ? 1 / (rest + tie) : 0;
  const double wind = is_top(p) ? push.dt * area * push.wind * chart()[wind_shape] : 0;
  const double velocity = inverse * ((open() * pushed) + wind + (above.tie * above.velocity));
  next() = velocity;
  factor() = tie * inverse;
  above = {above.pressure + weight, area, tie, rest * inverse, velocity};
}

template void accelerate<0>(Descent&, In, In, In, In, In, In, amr::In<Water, 3>, In, Surface<Chart>, Surface<>, InOut,
                            Out, Out, Point, const Push&);
template void accelerate<1>(Descent&, In, In, In, In, In, In, amr::In<Water, 3>, In, Surface<Chart>, Surface<>, InOut,
                            Out, Out, Point, const Push&);

struct Ascent {
  double velocity;
  double transport;
  double gain;
};

/// Ends the implicit step, and sums the column's new transport and what it has gained.
[[amr::upward]] void substitute(Ascent& below, In u, In open, In factor, InOut next, SurfaceOut<> transport,
                                SurfaceOut<> gain) {
  below.velocity = next() += factor() * below.velocity;
  transport() = below.transport += open() * below.velocity;
  gain() = below.gain += open() * (below.velocity - u());
}

[[amr::kernel]] void add_to_columns(In next, In open, Surface<> shift, Out u) {
  u() = open() > 0 ? next() + shift() : 0;
}

}  // namespace ocean
