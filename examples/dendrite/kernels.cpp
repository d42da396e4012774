// A crystal in an undercooled pure melt, by Karma and Rappel's thin-interface phase-field model. Lengths are in W0 and
// times in tau0, and no heat crosses the boundaries.
//
//   a² ∂φ/∂t = [φ − λ u (1 − φ²)] (1 − φ²) + a² ∇²φ + 2 a a′ φ_nt + (a′² + a a″) φ_tt,    a = 1 + ε cos 4θ
//      ∂u/∂t = D ∇²u + ½ ∂φ/∂t
//
// n is the direction of ∇φ, at the angle θ, and t is across it. A `Stencil` is anything that gives a float as
// `f(dx, dy)`, so a loop over a plain array can run the same arithmetic.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include <amr/app/interpolation_error.hpp>
#include <amr/kernel.hpp>

namespace dendrite {

using In = amr::In<float, 2>;
using Out = amr::Out<float, 2>;
using Point = amr::Point<2>;

// The constants of the thin-interface limit: d0 = a1 / λ, and λ = D / a2 leaves no interface kinetics.
constexpr double a1 = 0.8839;
constexpr double a2 = 0.6267;

/// The physical parameters.
struct Melt {
  double undercooling;
  double anisotropy;  ///< from 1/15 on, the equation is ill-posed
  double diffusivity;
  double noise;
};

/// The coefficients of one time step.
struct Model {
  float diffusivity;  ///< D
  float coupling;     ///< λ
  float anisotropy;   ///< ε
  float noise;        ///< the largest disturbance of u that the interface feels in one step
  float dt;
};

/// Forward Euler is stable up to 2 over the fastest rate of decay, which this bounds for each equation.
double stable_step(const Melt& melt, double h) {
  const double coupling = melt.diffusivity / a2;
  const double least_a = 1 - melt.anisotropy;
  const double checkerboard = 16 / (3 * h * h);
  const double of_u = melt.diffusivity * checkerboard + coupling / (2 * least_a * least_a);
  const double stiffness = 16 * melt.anisotropy / least_a * 4 / (h * h);
  const double of_phi = checkerboard + stiffness + (2 + 1.54 * coupling * melt.undercooling) / (least_a * least_a);
  return 2 / std::max(of_u, of_phi);
}

/// The reaction is no slower on a coarser level, so only the first few can each double the step.
int most_substeps(const Melt& melt, double h) {
  int steps = 1;
  while (stable_step(melt, 2 * steps * h) >= 2 * steps * stable_step(melt, h)) steps *= 2;
  return steps;
}

/// The noise is scaled so that, like white noise, it keeps its strength on another grid.
Model discretise(const Melt& melt, double h, double dt) {
  return {.diffusivity = static_cast<float>(melt.diffusivity),
          .coupling = static_cast<float>(melt.diffusivity / a2),
          .anisotropy = static_cast<float>(melt.anisotropy),
          .noise = static_cast<float>(melt.noise / (h * std::sqrt(dt))),
          .dt = static_cast<float>(dt)};
}

/// V d0 / D for the speed V, with the capillary length d0.
double scaled_speed(double speed, const Model& model) { return speed * a1 / model.coupling / model.diffusivity; }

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

/// A round seed at the melting point.
[[amr::kernel]] void plant(Out phi, Out u, Point p, std::array<double, 2> centre, double radius, double undercooling) {
  const auto [x, y] = p.position();
  const double solid = std::tanh((radius - std::hypot(x - centre[0], y - centre[1])) / std::numbers::sqrt2);
  phi() = static_cast<float>(solid);
  u() = static_cast<float>(undercooling * (solid - 1) / 2);
}

[[amr::kernel]] void grow(In phi, In u, Out next_phi, Out next_u, Point p, Model model, std::uint32_t step) {
  const auto inverse_h2 = static_cast<float>(1 / (p.spacing(0) * p.spacing(0)));
  const State next = advance(phi, u, model, inverse_h2, random_at(p.index(0), p.index(1), step));
  next_phi() = next.phi;
  next_u() = next.u;
}

/// The library's criterion, for both fields in one pass.
[[amr::tag]] amr::Tag curved(In phi, In u, float tolerance) {
  using amr::app::tag_by_interpolation_error;
  return std::max(tag_by_interpolation_error(phi, tolerance), tag_by_interpolation_error(u, tolerance));
}

/// The integral of u − φ/2, which the equations conserve.
[[amr::sum]] double total_heat(In phi, In u, Point p) { return (u() - 0.5 * phi()) * p.volume(); }

/// The greatest y in the solid, interpolated to φ = 0.
[[amr::max]] double highest_solid(In phi, Point p) {
  if (phi() < 0) return 0;
  const double beyond = phi(0, 1) < 0 ? phi() / (phi() - phi(0, 1)) : 0;
  return p.position()[1] + beyond * p.spacing(1);
}

}  // namespace dendrite
