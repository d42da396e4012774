// Kessler's warm rain, in the form of Klemp and Wilhelmson (1978). All water is in kg for each kg of air.
#include <amr/kernel.hpp>

#include "les/kernels/air.hpp"
#include "les/kernels/fluxes.hpp"

namespace les {

/// The cloud that turns into rain in one step, by autoconversion and by accretion.
inline double coalesced(double cloud, double rain, double dt) {
  const double left = cloud - std::min(0.001 * dt, 1.0) * std::max(cloud - 0.001, 0.0);
  return cloud - left / (1 + dt * 2.2 * std::pow(rain, 0.875));
}

/// The vapour that must condense for the air to be just saturated, or minus what must evaporate. The air warms by
/// `warming` kelvins for each unit. Three steps of Newton's method leave no error that matters.
inline double excess_vapour(double vapour, double temperature, double pressure, double warming) {
  double excess = 0;
  for (int round = 0; round < 3; ++round) {
    const double warmed = temperature + warming * excess;
    const double most = saturation(warmed, pressure);
    excess += (vapour - excess - most) / (1 + warming * most * (17.27 * 237) / ((warmed - 36) * (warmed - 36)));
  }
  return excess;
}

/// Of rain, in a second. The formula takes g/cm3 and hPa.
inline double evaporation(double rain, double vapour, double saturated, double pressure, double density) {
  const double content = 0.001 * density * rain;
  const double ventilation = 1.6 + 124.9 * std::pow(content, 0.2046);
  return std::max(1 - vapour / saturated, 0.0) * ventilation * std::pow(content, 0.525) /
         (0.001 * density * (5.4e5 + 2.55e6 / (0.01 * pressure * saturated)));
}

[[amr::kernel]] void change_phase(InOut<3> theta, InOut<3> vapour, InOut<3> cloud, InOut<3> rain, Point<3> p,
                                  amr::Table<double> exners, double top, Air air, double warming, double dt) {
  const double exner = in_profile(exners, p.position()[2] / top);
  const double pressure = air.pressure_at(exner);
  const double temperature = theta() * exner;
  const double joined = coalesced(cloud(), rain(), dt);
  const double droplets = cloud() - joined;
  const double drops = rain() + joined;
  const double excess = excess_vapour(vapour(), temperature, pressure, warming);
  const double condensed = std::max(excess, -droplets);
  const double dried =
      std::min({dt * evaporation(drops, vapour(), saturation(temperature, pressure), pressure, air.density),
                condensed - excess, drops});
  theta() += warming / exner * (condensed - dried);
  vapour() -= condensed - dried;
  cloud() = droplets + condensed;
  rain() = drops - dried;
}

/// No rain falls faster, in m/s.
inline constexpr double terminal_speed = 10;

/// Through the floor of a cell. None comes in through the top.
inline double rainfall(In<3> rain, In<3> stencil, Point<3> p, double density) {
  const double content = std::max(rain(), 0.0);
  const double speed = std::min(36.34 * std::pow(0.001 * density * content, 0.1364), terminal_speed);
  return (p.at_boundary(2, amr::Side::upper, amr::face(2)) ? 0 : 1) * air(stencil()) * content * speed;
}

[[amr::flux]] double falling(In<3> rain, In<3> stencil, Point<3> p, double density) {
  return rainfall(rain, stencil, p, density);
}

[[amr::kernel]] void fall(In<3> rain, In<3> stencil, Out<3> next, Point<3> p, double density, double dt) {
  const double gain = falling(rain.shifted(0, 0, 1), stencil.shifted(0, 0, 1), p.shifted(0, 0, 1), density) -
                      falling(rain, stencil, p, density);
  next() = std::max(rain() + air(stencil()) * gain * (dt / p.spacing(2)), 0.0);
}

/// What reaches the ground and the roofs in a second.
[[amr::sum]] double landing(In<3> rain, In<3> stencil, Point<3> p, double density) {
  const double is_lowest = p.at_boundary(2, amr::Side::lower) ? 1 : 1 - air(stencil(0, 0, -1));
  return is_lowest * rainfall(rain, stencil, p, density) * p.spacing(0) * p.spacing(1);
}

/// What the last stage carries out of the domain in a second, as in positive.cpp.
[[amr::sum]] double escaping(In<3> q, In<3> u, In<3> v, In<3> w, In<3> eddy, In<3> stencil, In<3> share, Point<3> p,
                             Transport rules) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis)
    for (int side = 0; side < 2; ++side) {
      if (!p.at_boundary(axis, side == 0 ? amr::Side::lower : amr::Side::upper)) continue;
      const auto moved = [&](auto field) { return field.shifted_along(axis, side); };
      sum += (2 * side - 1) * share() * p.volume() / p.spacing(axis) *
             scalar_flux<3, false>(moved(q), moved(component(u, v, w, axis)), moved(eddy), moved(stencil), moved(p),
                                   axis, rules);
    }
  return sum;
}

[[amr::sum]] std::array<double, 3> water_held(In<3> vapour, In<3> cloud, In<3> rain, In<3> stencil, Point<3> p) {
  const double volume = air(stencil()) * p.volume();
  return {volume * vapour(), volume * cloud(), volume * rain()};
}

/// Vapour is lighter than air, and drops weigh on it. `lift` is the gravity times the step.
[[amr::kernel]] void buoy(In<3> vapour, In<3> cloud, In<3> rain, In<3> stencil, InOut<3> w_next, Point<3> p,
                          amr::Table<double> usual, double top, double lift) {
  const double extra = between(vapour, 2) - in_profile(usual, p.position(amr::face(2))[2] / top);
  w_next() += is_free(stencil, 2) * lift * ((1 / vapour_over_air - 1) * extra - between(cloud, 2) - between(rain, 2));
}

}  // namespace les
