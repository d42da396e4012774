// A particle-mesh code: stars deposit their mass, the solver finds its potential, and the mesh follows them as they
// fall together. The equations are in kernels.cpp.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include <amr/app.hpp>
#include <amr/poisson.hpp>

#include "collapse/default_run_file.hpp"
#include "kernels.amr.hpp"
#include "spheres.hpp"

namespace app = amr::app;

namespace collapse {
namespace {

amr::MeshOptions<3> read_mesh(const app::RunFile& file, double half_width) {
  const int blocks = file.integer("mesh.blocks", {1, 64});
  return {.blocks = {blocks, blocks, blocks},
          .block_cells = 8,
          .levels = file.integer("mesh.levels", {1, 20}),
          .lower = {-half_width, -half_width, -half_width},
          .upper = {half_width, half_width, half_width},
          .max_block_cells = 8};
}

void simulate(const app::RunFile& file, const app::Output& output) {
  const bool is_cold = file.choice("model.sphere", {"cold", "plummer"}) == 0;
  const int count = file.integer("model.stars", {100, 1e9});
  const double half_width = file.real("mesh.half_width", {is_cold ? 2 : 1.5 * plummer_edge, 1e6});
  const double heaviest_cell = file.real("mesh.stars_per_cell", {1, 1e9}) / count;
  const int regrid_interval = file.integer("mesh.regrid_interval", {1, 1e6});
  const double end = file.real("time.end", {1e-6, 1e6});
  const double share_of_fall = file.real("time.share_of_fall", {1e-3, 1});
  const double longest_step = app::time_between_snapshots(file);

  amr::Mesh<3> mesh(read_mesh(file, half_width));
  amr::Field<double, 3> density(mesh, "density", {.transfer = amr::Transfer::constant});
  amr::Field<double, 3> psi(mesh, "psi");
  amr::Field<Vector, 3> gravity(mesh, "gravity");
  amr::Poisson<double, 3> poisson({.tolerance = 1e-5});
  amr::Particles<Star> stars(mesh, "stars");
  for (int axis = 0; axis < 3; ++axis)
    for (const amr::Side side : {amr::Side::lower, amr::Side::upper}) stars.set_boundary(axis, side, amr::absorbing());

  const auto find_density = [&] {
    clear(density);
    return weigh(stars, density);
  };
  const auto feel_gravity = [&](double dt) {
    const double mass = find_density();
    for (int axis = 0; axis < 3; ++axis)
      for (const amr::Side side : {amr::Side::lower, amr::Side::upper})
        far_field(amr::dirichlet(psi, axis, side), axis, half_width, mass);
    poisson.solve(psi, density);
    differentiate(psi, gravity);
    return kick(stars, gravity, psi, dt);
  };

  stars.add(is_cold ? cold_sphere(count) : plummer_sphere(count));
  app::build_first_mesh(mesh, [&] {
    find_density();
    heavier_than(density, heaviest_cell);
  });
  double shortest_fall = feel_gravity(0);
  auto [first_energy, least_radius] = energy_and_radius(stars);
  double time_of_least_radius = 0;
  double energy_change = 0;

  app::Monitor monitor(mesh, {.end = end}, output,
                       {.state = {psi,
                                  {"shortest fall", shortest_fall},
                                  {"least radius", least_radius},
                                  {"its time", time_of_least_radius},
                                  {"energy change", energy_change}},
                        .views = {{density, {.palette = amr::Palette::warm}}},
                        .total = [&] { return energy_and_radius(stars)[0]; },
                        .undrawn = {psi},
                        .particles = {stars}});
  for (std::int64_t n = monitor.steps_taken() + 1; monitor.time() < end; ++n) {
    const double time = std::min(monitor.time() + std::min(share_of_fall * shortest_fall, longest_step), end);
    move(stars, time - monitor.time());
    shortest_fall = feel_gravity(time - monitor.time());

    const auto [energy, radius] = energy_and_radius(stars);
    energy_change = std::max(energy_change, std::abs((energy / first_energy) - 1));
    if (radius < least_radius) least_radius = radius, time_of_least_radius = time;
    if (n % regrid_interval == 0) {
      heavier_than(density, heaviest_cell);
      mesh.regrid();
    }
    monitor.after_step(n, time);
  }

  monitor.print_summary();
  app::print_figure("stars left", static_cast<double>(stars.size()));
  // A cold sphere falls to a point, where no mesh holds its energy.
  if (!is_cold || time_of_least_radius == end) return app::print_figure("energy change", energy_change);
  app::print_figure("least mean radius", least_radius);
  app::print_figure("free-fall time", time_of_least_radius);
  app::print_figure("in theory", std::numbers::pi / std::sqrt(8));
}

}  // namespace
}  // namespace collapse

int main(int argc, char** argv) {
  return app::run(argc, argv,
                  {.name = "collapse",
                   .description = "Lets a sphere of stars fall together under its own gravity.",
                   .defaults = collapse::default_run_file,
                   .simulate = collapse::simulate,
                   .changeable = {"time.", "output.", "mesh.stars_per_cell", "mesh.regrid_interval"}});
}
