#include "dendrite/settings.hpp"

#include <algorithm>
#include <cmath>

namespace dendrite {
namespace {

// The constants of the thin-interface limit: d0 = a1 / λ, and λ = D / a2 leaves no interface kinetics.
constexpr double a1 = 0.8839;
constexpr double a2 = 0.6267;

/// Forward Euler is stable up to 2 over the fastest rate of decay. These bound it for each equation.
double stable_step(double h, double diffusivity, double anisotropy, double undercooling) {
  const double coupling = diffusivity / a2;
  const double least_a = 1 - anisotropy;
  const double checkerboard = 16 / (3 * h * h);
  const double of_u = diffusivity * checkerboard + coupling / (2 * least_a * least_a);
  const double stiffness = 16 * anisotropy / least_a * 4 / (h * h);
  const double of_phi = checkerboard + stiffness + (2 + 1.54 * coupling * undercooling) / (least_a * least_a);
  return 2 / std::max(of_u, of_phi);
}

}  // namespace

Settings read_settings(const support::RunFile& file) {
  const double undercooling = file.real("model.undercooling", {0, 1});
  const double anisotropy = file.real("model.anisotropy", {0, 0.066});  // from 1/15 on, the equation is ill-posed
  const double diffusivity = file.real("model.diffusivity", {0.01, 100});
  const double noise = file.real("model.noise", {0, 1000});
  const double h = file.real("mesh.spacing", {0.01, 2});
  const support::Schedule schedule =
      support::read_schedule(file, stable_step(h, diffusivity, anisotropy, undercooling));
  return {.model = {.diffusivity = static_cast<float>(diffusivity),
                    .coupling = static_cast<float>(diffusivity / a2),
                    .anisotropy = static_cast<float>(anisotropy),
                    // White noise keeps its strength on another grid if it is scaled so.
                    .noise = static_cast<float>(noise / (h * std::sqrt(schedule.dt))),
                    .dt = static_cast<float>(schedule.dt)},
          .undercooling = undercooling,
          .seed_radius = file.real("model.seed_radius", {1, 1e6}),
          .seed_position = file.pair("model.seed_position", {0, 1}),
          .spacing = h,
          .grid = support::read_mesh_settings(file),
          .schedule = schedule};
}

double scaled_speed(double speed, const Model& model) { return speed * a1 / model.coupling / model.diffusivity; }

}  // namespace dendrite
