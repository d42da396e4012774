// Volume, heat and salt. They move along x, y and z in turn, and each sweep changes the thickness too.
#include "water.hpp"

namespace ocean {

[[amr::flux]] double flow(In u, In open) { return u() * open(); }

/// Gives the flow through the top of each cell, and the greatest share of a cell that leaves in a second.
[[amr::upward]] void rise(std::array<double, 2>& below, In u, In v, In open_x, In open_y, amr::In<Water, 3> water,
                          Out w, SurfaceOut<> outflow, Point p, double metres) {
  const double per_dx = 1 / (metres * p.spacing(0));
  const double per_dy = 1 / (metres * p.spacing(1));
  const double west = flow(u, open_x) * per_dx;
  const double east = flow(u.shifted(1, 0, 0), open_x.shifted(1, 0, 0)) * per_dx;
  const double south = flow(v, open_y) * per_dy;
  const double north = flow(v.shifted(0, 1, 0), open_y.shifted(0, 1, 0)) * per_dy;
  const double bottom = below[0];
  const double top = is_top(p) ? 0 : bottom + (west - east) + (south - north);
  const double leaving = std::max(east, 0.0) - std::min(west, 0.0) + std::max(north, 0.0) - std::min(south, 0.0) +
                         std::max(top, 0.0) - std::min(bottom, 0.0);
  w() = top;
  below = {top, std::max(below[1], over(leaving, water()[thickness]))};
  outflow() = below[1];
}

/// The greatest outflow, and the deepest trough of the surface.
[[amr::max]] std::array<double, 2> most_drained(Surface<> outflow, Surface<> elevation) {
  return {outflow(), -elevation()};
}

/// The mean of what crosses a face in one step, to third order in space and time. The limiter makes no new extrema
/// while at most half of a cell leaves it.
inline double crossing(double behind, double upwind, double downwind, double courant) {
  const double ahead = downwind - upwind;
  const double change =
      (1 - courant) * (1.0 / 6) * (((2 - courant) * std::abs(ahead)) + ((1 + courant) * std::abs(behind)));
  const double limited = std::min(change, std::min(std::abs(ahead), std::abs(behind)));
  return upwind + (ahead * behind > 0 ? (ahead > 0 ? limited : -limited) : 0);
}

/// A volume, with its heat and its salt.
using Load = std::array<double, 3>;

/// What `volume` carries from the second of four cells in a row to the third. It is `scale` times the cells' thickness
/// if it empties one.
inline Load load_of(double volume, double scale, const Water& first, const Water& second, const Water& third,
                    const Water& fourth) {
  const auto pick = [&](double forwards, double backwards) { return volume > 0 ? forwards : backwards; };
  const double courant = over(std::abs(volume), scale * pick(second[thickness], third[thickness]));
  const bool has_water_behind = pick(first[thickness], fourth[thickness]) > 0;
  Load load{volume};
  for (int c = temperature; c <= salinity; ++c) {
    const double upwind = pick(second[c], third[c]);
    const double behind = upwind - pick(first[c], fourth[c]);
    load[c] = volume * crossing(has_water_behind ? behind : 0, upwind, pick(third[c], second[c]), courant);
  }
  return load;
}

/// `held` is the thickness that results, and `scale` is as above.
inline Water exchanged(const Water& own, const Load& in, const Load& out, double held, double scale) {
  const double per_held = over(1, scale * held);
  Water next{held};
  for (int c = temperature; c <= salinity; ++c)
    next[c] = own[c] + (per_held * ((in[c] - (own[c] * in[thickness])) - (out[c] - (own[c] * out[thickness]))));
  return next;
}

template <int A>
[[amr::flux]] Load carried(amr::In<Water, 3> water, In u, In open, Point p, double metres_per_dt) {
  return load_of(u() * open(), metres_per_dt * p.spacing(A), water.along(A, -2), water.along(A, -1), water(),
                 water.along(A, 1));
}

/// It leaves out the buoyancy.
template <int A>
[[amr::kernel]] void sweep(amr::In<Water, 3> water, In u, In open, amr::Out<Water, 3> next, Point p,
                           double metres_per_dt) {
  const Load in = carried<A>(water, u, open, p, metres_per_dt);
  const Load out = carried<A>(water.shifted_along(A, 1), u.shifted_along(A, 1), open.shifted_along(A, 1),
                              p.shifted_along(A, 1), metres_per_dt);
  const double scale = metres_per_dt * p.spacing(A);
  const Water own = water();
  const Water swept = exchanged(own, in, out, own[thickness] + ((in[thickness] - out[thickness]) * (1 / scale)), scale);
  for (int c = thickness; c <= salinity; ++c) next()[c] = swept[c];
}
template void sweep<0>(amr::In<Water, 3>, In, In, amr::Out<Water, 3>, Point, double);
template void sweep<1>(amr::In<Water, 3>, In, In, amr::Out<Water, 3>, Point, double);

/// What enters through the surface in one step, as a depth of water times a temperature or a salinity.
struct Weather {
  double heat;
  double salt;
  double restoring;  ///< a depth, which relaxes to a temperature between these two
  double south;
  double north;
};

/// What passes up a column. All but the first are of the equations for the implicit diffusion.
struct Updraught {
  Load load;
  double tie;
  double grounded;
  std::array<double, 2> tracers;
};

/// Moves upwards what the horizontal sweeps have left in excess, which ends in the top layer. It also eliminates
/// upwards: a tracer's new value is that of `next`, plus its last component times the value above.
[[amr::upward]] void lift(Updraught& below, amr::In<Water, 3> water, In at_rest, In diffusivity, Surface<> per_area,
                          Surface<Chart> chart, amr::Out<Water, 3> next, Point p, double dt, Weather weather) {
  const Water own = water();
  const double excess = below.load[thickness] + (own[thickness] - at_rest());
  const Load out = load_of(is_top(p) ? 0 : excess, 1, water(0, 0, -1), own, water(0, 0, 1), water(0, 0, 2));
  const double held = at_rest() + (is_top(p) ? excess : 0);
  const Water moved = exchanged(own, below.load, out, held, 1);

  const double area = over(1, per_area());
  const double exposed = is_top(p) ? area : 0;
  const double target = weather.south + (chart()[northing] * (weather.north - weather.south));
  const double heat = exposed * (weather.heat + (weather.restoring * (target - moved[temperature])));
  const double tie = area * diffusivity() * (2 * dt / (p.spacing(2) + p.shifted(0, 0, 1).spacing(2)));
  const double rest = held + (below.tie * below.grounded);
  const double inverse = over(1, rest + tie);
  const double t = inverse * ((held * moved[temperature]) + heat + (below.tie * below.tracers[0]));
  const double s = inverse * ((held * moved[salinity]) + (exposed * weather.salt) + (below.tie * below.tracers[1]));
  next() = {held, t, s, tie * inverse};
  below = {out, tie, rest * inverse, {t, s}};
}

/// Ends the implicit diffusion. It carries the two tracers and the elevation.
[[amr::downward]] void descend(std::array<double, 3>& above, amr::InOut<Water, 3> water, In at_rest,
                               SurfaceOut<> elevation, Point p, Seawater sea) {
  const Water own = water();
  const double level = elevation_of(own, at_rest(), p);
  above = {own[temperature] + (own[3] * above[0]), own[salinity] + (own[3] * above[1]), is_top(p) ? level : above[2]};
  water() = {own[thickness], above[0], above[1], sea.buoyancy_of(above[0], above[1], -p.position()[2])};
  elevation() = above[2];
}

}  // namespace ocean
