// Two conservative schemes, each with every flux computed twice, stored in face fields, and shared in one pass.
// And a kernel that is bound by exp.
#include <cmath>

#include <amr/kernel.hpp>

#include "blast/scheme.hpp"
namespace passes {

// An Euler step of the gas. `ratio` is dt / h.

using Gas = blast::State<2>;
using GasIn = amr::In<Gas, 2>;
using GasOut = amr::Out<Gas, 2>;

Gas drained(Gas q, const Gas& west, const Gas& east, const Gas& south, const Gas& north, double ratio) {
  for (int k = 0; k < 4; ++k) q[k] -= ratio * ((east[k] - west[k]) + (north[k] - south[k]));
  return q;
}

[[amr::kernel]] void gas_plain(GasIn q, GasOut next, double gamma, double ratio) {
  next() = drained(q(), blast::hll_flux<2>(q, 0, gamma), blast::hll_flux<2>(q.shifted(1, 0), 0, gamma),
                   blast::hll_flux<2>(q, 1, gamma), blast::hll_flux<2>(q.shifted(0, 1), 1, gamma), ratio);
}

[[amr::kernel]] void gas_store(GasIn q, GasOut x, GasOut y, double gamma) {
  x() = blast::hll_flux<2>(q, 0, gamma);
  y() = blast::hll_flux<2>(q, 1, gamma);
}

[[amr::kernel]] void gas_apply(GasIn q, GasIn x, GasIn y, GasOut next, double ratio) {
  next() = drained(q(), x(), x(1, 0), y(), y(0, 1), ratio);
}

[[amr::flux]] Gas gas_flux(GasIn q, int axis, double gamma) { return blast::hll_flux<2>(q, axis, gamma); }

[[amr::kernel]] void gas_one_pass(GasIn q, GasOut next, double gamma, double ratio) {
  next() = drained(q(), gas_flux(q, 0, gamma), gas_flux(q.shifted_along(0, 1), 0, gamma), gas_flux(q, 1, gamma),
                   gas_flux(q.shifted_along(1, 1), 1, gamma), ratio);
}

// The dendrite's step on a grid of unit spacing, with its tension as the divergence of a² ∇φ + a a′ (−φ_y, φ_x).

using In = amr::In<float, 2>;
using Out = amr::Out<float, 2>;

struct Anisotropy {
  float a;   ///< 1 + ε cos 4θ
  float da;  ///< its derivative by θ
};

Anisotropy anisotropy_of(float x, float y, float strength) {
  const float scale = 1 / (x * x + y * y + 1e-20F);  // a flat φ has no angle, and gets a = 1
  const float cos2 = (x * x - y * y) * scale;
  const float sin2 = 2 * x * y * scale;
  return {.a = 1 + strength * (cos2 * cos2 - sin2 * sin2), .da = -8 * strength * (sin2 * cos2)};
}

/// Through the lower face. Exchanging the axes turns the sign of both a′ and its factor, so one formula serves both.
float tension(In phi, int axis, float strength) {
  const In below = phi.shifted_along(axis, -1);
  const int across = 1 - axis;
  const float normal = phi() - below();
  const float tangent =
      0.25F * ((phi.along(across, 1) + below.along(across, 1)) - (phi.along(across, -1) + below.along(across, -1)));
  const Anisotropy face = anisotropy_of(normal, tangent, strength);
  return face.a * (face.a * normal - face.da * tangent);
}

struct Crystal {
  float diffusivity;
  float coupling;
  float anisotropy;
  float dt;
};

float nine_point_laplacian(In f) {
  const float sides = (f(-1, 0) + f(1, 0)) + (f(0, -1) + f(0, 1));
  const float corners = (f(-1, -1) + f(1, 1)) + (f(1, -1) + f(-1, 1));
  return (4 * (sides - 4 * f()) + (corners - 4 * f())) * (1.0F / 6);
}

void freeze(In phi, In u, Out next_phi, Out next_u, const Crystal& model, float divergence) {
  const float a = anisotropy_of(phi(1, 0) - phi(-1, 0), phi(0, 1) - phi(0, -1), model.anisotropy).a;
  const float interface = 1 - phi() * phi();
  const float frozen = model.dt * ((phi() - model.coupling * u() * interface) * interface + divergence) / (a * a);
  next_phi() = phi() + frozen;
  next_u() = u() + (model.dt * model.diffusivity * nine_point_laplacian(u) + 0.5F * frozen);
}

[[amr::kernel]] void crystal_plain(In phi, In u, Out next_phi, Out next_u, Crystal model) {
  float divergence = 0;
  for (int axis = 0; axis < 2; ++axis)
    divergence += tension(phi.shifted_along(axis, 1), axis, model.anisotropy) - tension(phi, axis, model.anisotropy);
  freeze(phi, u, next_phi, next_u, model, divergence);
}

[[amr::kernel]] void crystal_store(In phi, Out x, Out y, Crystal model) {
  x() = tension(phi, 0, model.anisotropy);
  y() = tension(phi, 1, model.anisotropy);
}

[[amr::kernel]] void crystal_apply(In phi, In u, In x, In y, Out next_phi, Out next_u, Crystal model) {
  freeze(phi, u, next_phi, next_u, model, (x(1, 0) - x()) + (y(0, 1) - y()));
}

[[amr::flux]] float crystal_flux(In phi, int axis, float strength) { return tension(phi, axis, strength); }

[[amr::kernel]] void crystal_one_pass(In phi, In u, Out next_phi, Out next_u, Crystal model) {
  float divergence = 0;
  for (int axis = 0; axis < 2; ++axis)
    divergence +=
        crystal_flux(phi.shifted_along(axis, 1), axis, model.anisotropy) - crystal_flux(phi, axis, model.anisotropy);
  freeze(phi, u, next_phi, next_u, model, divergence);
}

// Arrhenius's rate of a reaction. amrcc replaces calls by name, so one through a pointer reaches the C library.

constexpr double (*library_exp)(double) = std::exp;

[[amr::kernel]] void rate_vector(amr::In<double, 2> temperature, amr::Out<double, 2> rate, double activation) {
  rate() = std::exp(-activation / temperature());
}

[[amr::kernel]] void rate_scalar(amr::In<double, 2> temperature, amr::Out<double, 2> rate, double activation) {
  rate() = library_exp(-activation / temperature());
}

}  // namespace passes
