// A D2Q9 channel in lattice units: BGK collisions, Guo's body force along x, and half-way bounce-back across y.
#include <array>

#include <amr/kernel.hpp>

namespace lattice_boltzmann {

using Populations = std::array<double, 9>;

constexpr int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
constexpr int cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constexpr int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
constexpr double weight[9] = {4.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36};

struct Moments {
  double density, ux, uy;
};

inline Moments moments(const Populations& f, double force) {
  double density = 0, jx = force / 2, jy = 0;
  for (int q = 0; q < 9; ++q) {
    density += f[q];
    jx += cx[q] * f[q];
    jy += cy[q] * f[q];
  }
  return {density, jx / density, jy / density};
}

[[amr::kernel]] void collide(amr::In<Populations, 2> f, amr::Out<Populations, 2> collided, double tau, double force) {
  const auto [density, ux, uy] = moments(f(), force);
  for (int q = 0; q < 9; ++q) {
    const double cu = cx[q] * ux + cy[q] * uy;
    const double equilibrium = weight[q] * density * (1 + 3 * cu + 4.5 * cu * cu - 1.5 * (ux * ux + uy * uy));
    const double source = weight[q] * (3 * (cx[q] - ux) + 9 * cu * cx[q]) * force;
    collided()[q] = f()[q] + (equilibrium - f()[q]) / tau + (1 - 0.5 / tau) * source;
  }
}

[[amr::kernel]] void stream(amr::In<Populations, 2> collided, amr::Out<Populations, 2> f, amr::Point<2> p) {
  const bool bottom = p.at_boundary(1, amr::Side::lower), top = p.at_boundary(1, amr::Side::upper);
  for (int q = 0; q < 9; ++q) {
    const bool from_wall = (bottom && cy[q] > 0) || (top && cy[q] < 0);
    f()[q] = from_wall ? collided()[opposite[q]] : collided(-cx[q], -cy[q])[q];
  }
}

[[amr::kernel]] void velocity(amr::In<Populations, 2> f, amr::Out<double, 2> ux, double force) {
  ux() = moments(f(), force).ux;
}

}  // namespace lattice_boltzmann
