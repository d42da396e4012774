// Exact solutions of the Euler equations, which share no code with the scheme.
#pragma once

namespace exact {

struct GasAtRest {
  double density;
  double pressure;
};

/// The density at x / t = `speed` in a shock tube. Requires the higher pressure on the left.
double tube_density(GasAtRest left, GasAtRest right, double gamma, double speed);

/// The radius of a point blast in a cold gas of unit density.
double sedov_radius(int dimensions, double gamma, double energy, double time);

}  // namespace exact
