#include "les/moisture.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/forcing.amr.hpp"
#include "kernels/kessler.amr.hpp"

namespace les {

Moisture::Moisture(const Settings& settings, const Atmosphere& atmosphere, Fields<3>& fields)
    : settings_(&settings),
      atmosphere_(&atmosphere),
      fields_(&fields),
      water_(fields.water ? &*fields.water : nullptr),
      first_(water_held(kind(0), kind(1), kind(2), fields.stencil)[0]) {}

void Moisture::add_buoyancy(double dt) {
  buoy(kind(0), kind(1), kind(2), fields_->stencil, fields_->next[2], atmosphere_->vapour, atmosphere_->top,
       settings_->air.gravity * dt);
}

void Moisture::count_escapes(const Field<3>& q, const Velocity<3>& carrier, const Field<3>& share,
                             const Transport& rules, double dt) {
  if (settings_->sides.is_open() || settings_->updraught)
    gained_ -= dt * escaping(q, carrier[0], carrier[1], carrier[2], fields_->kh, fields_->stencil, share, rules);
}

void Moisture::end_step(double dt, double evaporated) {
  const Air& air = settings_->air;
  gained_ += evaporated;
  // An updraught that is given holds the temperature too.
  change_phase(fields_->theta.now, kind(0), kind(1), kind(2), atmosphere_->exner, atmosphere_->top, air,
               settings_->updraught ? 0 : latent_heat / heat_capacity, dt);
  const int parts = 1 + static_cast<int>(terminal_speed * dt / settings_->grid.spacing(2));
  landing_ = 0;
  for (int part = 0; part < parts; ++part) {
    landing_ += landing(kind(2), fields_->stencil, air.density) / parts;
    fall(kind(2), fields_->stencil, fields_->spare, air.density, dt / parts);
    swap(kind(2), fields_->spare);
  }
  fallen_ += dt * landing_;
}

void Moisture::set_updraught(double time) {
  const auto [speed, duration] = settings_->updraught.value_or(Updraught());
  set_all(fields_->velocity[2], time < duration ? speed * std::sin(std::numbers::pi * time / duration) : 0);
}

Water Moisture::water() const {
  const auto [vapour, cloud, rain] = water_held(kind(0), kind(1), kind(2), fields_->stencil);
  const double scale = settings_->air.density / (settings_->grid.size[0] * settings_->grid.size[1]);
  const double all = vapour + cloud + rain + fallen_;
  return {scale * vapour,   scale * cloud,   scale * rain,
          scale * landing_, scale * fallen_, (all - first_ - gained_) / std::max({all, first_, 1e-300})};
}

std::vector<amr::Kept> Moisture::kept() {
  return {{"first water", first_}, {"gained water", gained_}, {"fallen water", fallen_}, {"landing water", landing_}};
}

}  // namespace les
