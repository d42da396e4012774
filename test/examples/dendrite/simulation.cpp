#include "dendrite/simulation.hpp"

namespace dendrite {

Settings read_settings(const amr::app::RunFile& file) {
  constexpr amr::app::Range any{0, 1e6};
  const Melt melt{.undercooling = file.real("model.undercooling", any),
                  .anisotropy = file.real("model.anisotropy", any),
                  .diffusivity = file.real("model.diffusivity", any),
                  .noise = file.real("model.noise", any)};
  const double h = file.real("mesh.spacing", any);
  const amr::app::Schedule schedule = amr::app::read_schedule(file, stable_step(melt, h));
  return {.model = discretise(melt, h, schedule.dt),
          .undercooling = melt.undercooling,
          .seed_radius = file.real("model.seed_radius", any),
          .seed_position = file.pair("model.seed_position", {0, 1}),
          .spacing = h,
          .grid = amr::app::read_mesh_settings(file),
          .schedule = schedule};
}

Simulation::Simulation(const Settings& settings)
    : settings_(settings), mesh_(settings.grid.box<2>(settings.grid.cells * settings.spacing)) {
  const double side = mesh_.options().upper[0];
  const std::array centre{settings.seed_position[0] * side, settings.seed_position[1] * side};
  amr::app::build_first_mesh(mesh_, [&] {
    plant(phi_, u_, centre, settings.seed_radius, settings.undercooling);
    tag();
    mesh_.refine_at(centre);
  });
}

void Simulation::step() {
  amr::chain([&] {
    grow(phi_, u_, next_phi_, next_u_, settings_.model, static_cast<std::uint32_t>(steps_taken_));
    swap(phi_, next_phi_);
    swap(u_, next_u_);
  });
  if (settings_.grid.regrids_after(++steps_taken_)) {
    tag();
    mesh_.regrid();
  }
}

void Simulation::tag() { curved(phi_, u_, static_cast<float>(settings_.grid.tolerance / 2)); }

double Simulation::tip() const { return highest_solid(phi_); }

double Simulation::heat() const { return total_heat(phi_, u_); }

}  // namespace dendrite
