// Karma and Rappel's thin-interface model of a pure melt, at one point. Lengths are in W0 and times in tau0.
//
//   a² ∂φ/∂t = [φ − λ u (1 − φ²)] (1 − φ²) + a² ∇²φ + 2 a a′ φ_nt + (a′² + a a″) φ_tt,    a = 1 + ε cos 4θ
//      ∂u/∂t = D ∇²u + ½ ∂φ/∂t
//
// n is the direction of ∇φ, at the angle θ, and t is across it. A `Stencil` is anything that gives a float as
// `f(dx, dy)`, so a loop over a plain array can run the same arithmetic.
#pragma once

#include <cstdint>

namespace dendrite {

struct Model {
  float diffusivity;  ///< D
  float coupling;     ///< λ
  float anisotropy;   ///< ε
  float noise;        ///< the largest disturbance of u that the interface feels in one step
  float dt;
};

struct State {
  float phi;  ///< +1 in the solid and -1 in the melt
  float u;    ///< the temperature above the melting point, in units of latent heat over specific heat
};

/// h² ∇²f from nine points, whose leading error has no preferred direction.
template <class Stencil>
constexpr float laplacian(Stencil f) {
  const float sides = (f(-1, 0) + f(1, 0)) + (f(0, -1) + f(0, 1));
  const float corners = (f(-1, -1) + f(1, 1)) + (f(1, -1) + f(-1, 1));
  return (4 * (sides - 4 * f(0, 0)) + (corners - 4 * f(0, 0))) * (1.0F / 6);
}

/// Uniform in [-1, 1). It depends on its arguments alone, so threads and ranks cannot change a run.
constexpr float random_at(int i, int j, std::uint32_t step) {
  std::uint32_t bits =
      static_cast<std::uint32_t>(i) * 0x9E3779B1U + static_cast<std::uint32_t>(j) * 0x85EBCA77U + step * 0xC2B2AE3DU;
  bits = (bits ^ (bits >> 16)) * 0x7FEB352DU;
  bits = (bits ^ (bits >> 15)) * 0x846CA68BU;
  return static_cast<float>(static_cast<std::int32_t>(bits)) * 0x1p-31F;
}

/// One forward Euler step on a grid of spacing h. `random` is from `random_at`.
template <class Stencil>
constexpr State advance(Stencil phi, Stencil u, const Model& model, float inverse_h2, float random) {
  const float phi_x = phi(1, 0) - phi(-1, 0);
  const float phi_y = phi(0, 1) - phi(0, -1);
  const float scale = 1 / (phi_x * phi_x + phi_y * phi_y + 1e-20F);  // a flat φ has no angle, and gets a = 1
  const float cos2 = (phi_x * phi_x - phi_y * phi_y) * scale;
  const float sin2 = 2 * phi_x * phi_y * scale;

  const float ripple = model.anisotropy * (cos2 * cos2 - sin2 * sin2);
  const float a = 1 + ripple;
  const float da = -8 * model.anisotropy * (sin2 * cos2);
  const float dda = -16 * ripple;

  // The second differences of φ, turned into the frame of the interface.
  const float trace = laplacian(phi);
  const float stretch = 0.5F * ((phi(-1, 0) + phi(1, 0)) - (phi(0, -1) + phi(0, 1)));
  const float shear = 0.25F * ((phi(-1, -1) + phi(1, 1)) - (phi(1, -1) + phi(-1, 1)));
  const float phi_nt = shear * cos2 - stretch * sin2;
  const float phi_tt = 0.5F * trace - (stretch * cos2 + shear * sin2);
  const float tension = (a * a * trace + 2 * a * da * phi_nt + (da * da + a * dda) * phi_tt) * inverse_h2;

  const float interface = 1 - phi(0, 0) * phi(0, 0);
  const float drive = (phi(0, 0) - model.coupling * (u(0, 0) + model.noise * random) * interface) * interface;
  const float frozen = model.dt * (drive + tension) / (a * a);
  return {.phi = phi(0, 0) + frozen,
          .u = u(0, 0) + (model.dt * model.diffusivity * inverse_h2 * laplacian(u) + 0.5F * frozen)};
}

}  // namespace dendrite
