#include "ocean/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ocean {
namespace {

/// Without this excess over 1/2, the Adams-Bashforth step would let inertial oscillations grow.
constexpr double lead_of_inertia = 0.6;
constexpr double lead_of_head = 0.2;
constexpr double most_short_steps = 200;
constexpr double most_outflow = 0.5;
constexpr double most_growth_of_step = 1.25;

}  // namespace

Model::Model(const Settings& settings)
    : basin(settings),
      water(basin.mesh, "water", {.prolong = share_water, .restrict = mix_children}),
      velocity{Field(basin.mesh, "u", {amr::face(0)}), Field(basin.mesh, "v", {amr::face(1)})},
      elevation(basin.mesh.surface(), "surface", {.prolong = tilt_elevation, .restrict = mean_elevation}),
      settings_(&settings) {
  amr::keep_divergence(tied_[0], tied_[1]);
  for (int axis = 0; axis < 2; ++axis) {
    // Beyond the sides of the domain, the thickness is then negative and the cells count as dry.
    for (auto* field : {&water, &next_water_}) set_sides(basin.mesh, *field, axis, amr::dirichlet(0));
    for (Sheet* sheet : {&elevation, &head_}) set_sides(basin.mesh, *sheet, axis, amr::dirichlet(land));
    set_sides(basin.mesh, velocity[axis], axis, amr::dirichlet(0));
    if (settings.grip[axis] > 0) set_sides(basin.mesh, velocity[axis], 1 - axis, amr::dirichlet(0));
  }
}

void Model::fill() {
  basin.measure();
  Field t(basin.mesh, "temperature");
  Field s(basin.mesh, "salinity");
  stratify(t, s, settings_->first);
  if (const auto& file = settings_->first_file) {
    amr::read(t, file->path, file->temperature, {file->record});
    if (file->salinity != "none") amr::read(s, file->path, file->salinity, {file->record});
  }
  pour({NAN, NAN}, t, s, basin.at_rest, water, settings_->first);
  weigh(0, water, basin.at_rest, elevation, settings_->sea);
  resume();
}

std::vector<amr::Kept> Model::state() {
  std::vector<amr::Kept> kept{
      water, elevation, {"last step", last_dt_}, {"outflow", outflow_rate_}, {"floor", basin.floor}};
  for (int axis = 0; axis < 2; ++axis)
    kept.insert(kept.end(), {velocity[axis], inertia_[axis], transport[axis], mean_[axis], earlier_force_[axis]});
  return kept;
}

void Model::resume() {
  basin.measure();
  // That rate is from before the tracers last moved.
  const double kept = outflow_rate_;
  measure_flow();
  outflow_rate_ = kept;
  measure_stratification();
}

void Model::regrid() {
  std::ranges::swap_ranges(transport, tied_);
  const bool has_changed = basin.mesh.regrid();
  std::ranges::swap_ranges(transport, tied_);
  if (!has_changed) return;
  basin.measure();
  settle(water, basin.at_rest, elevation, next_water_);
  swap(water, next_water_);
  weigh(0, water, basin.at_rest, elevation, settings_->sea);
  close_faces(velocity[0], velocity[1], basin.open[0], basin.open[1]);
  measure_flow();
  measure_stratification();
}

void Model::measure_flow() {
  rise({}, velocity[0], velocity[1], basin.open[0], basin.open[1], water, w_, outflow_, settings_->planet.metres);
  const auto [rate, trough] = most_drained(outflow_, elevation);
  const std::vector<double>& faces = basin.mesh.options().layers;
  if (const double top_layer = -faces[faces.size() - 2]; !(trough < 0.8 * top_layer) || !std::isfinite(rate))
    throw amr::Error(fmt::format(
        "the surface has fallen by {:.3g} m, and the top layer is only {:.3g} m thick. Make that "
        "thicker with 'grid.layers' or 'grid.stretch', or raise 'mixing.horizontal_viscosity' if the flow is noisy",
        trough, top_layer));
  outflow_rate_ = rate;
}

void Model::measure_stratification() {
  assess({}, water, velocity[0], velocity[1], viscosity_, diffusivity_, softness_, settings_->mixing, settings_->sea);
  rates_ =
      fastest(basin.stiffness[0], basin.stiffness[1], basin.per_area, softness_, basin.chart, settings_->planet.metres);
}

double Model::stable_step() const {
  const std::vector<double>& faces = basin.mesh.options().layers;
  const double rate = std::max(
      {(rates_[internal_waves] / 1.7) + (outflow_rate_ / 0.45) + (settings_->push.viscosity * rates_[spreading] / 0.9),
       rates_[rotation] / 0.25, rates_[surface_waves] / most_short_steps,
       2 * settings_->weather.restoring / -faces[faces.size() - 2]});
  return std::min(1 / rate, last_dt_ > 0 ? most_growth_of_step * last_dt_ : HUGE_VAL);
}

void Model::step(double time, double dt) {
  amr::chain([&] {
    push_columns(time, dt);
    move_surface(dt);
  });
  measure_flow();
  // The new flow may be faster than the one that chose the step.
  const int parts = std::max(1, static_cast<int>(std::ceil(std::min(dt * outflow_rate_ / most_outflow, 1e3))));
  for (int part = 0; part < parts; ++part) amr::chain([&] { move_tracers(dt / parts); });
  last_dt_ = dt;
  measure_stratification();
}

void Model::push_columns(double time, double dt) {
  const double share = settings_->wind_ramp > 0 ? std::min((time + (dt / 2)) / settings_->wind_ramp, 1.0) : 1;
  const double ratio = last_dt_ > 0 ? dt / last_dt_ : 0;
  const auto push_along = [&]<int A>() {
    Push push = settings_->push;
    push.dt = dt;
    push.extrapolation = lead_of_inertia * ratio;
    push.grip = settings_->grip[A];
    push.wind = settings_->wind[A] * std::pow(std::sin(share * std::numbers::pi / 2), 2);
    accelerate<A>({}, velocity[A], velocity[1 - A], basin.open[A], basin.open[1 - A], w_, basin.at_rest, water,
                  viscosity_, basin.chart, elevation, inertia_[A], next_velocity_[A], factor_[A], push);
    substitute({}, velocity[A], basin.open[A], factor_[A], next_velocity_[A], predicted_[A], gain_[A]);
    gather_forces<A>(gain_[A], basin.stiffness[A], elevation, basin.turning[A], mean_[1 - A], earlier_force_[A],
                     force_[A], sum_[A], dt, ratio, push.extrapolation);
  };
  push_along.operator()<0>();
  push_along.operator()<1>();
}

void Model::move_surface(double dt) {
  const double stable = 0.9 * 2 / (rates_[surface_waves] * std::sqrt(1 + (2 * lead_of_head)));
  const int steps = std::max(1, static_cast<int>(std::ceil(dt / stable)));
  for (int step = 0; step < steps; ++step) {
    const Sheet& head = step == 0 ? elevation : head_;
    drive<0>(head, basin.stiffness[0], basin.turning[0], transport[1], force_[0], transport[0], sum_[0], dt / steps);
    drive<1>(head, basin.stiffness[1], basin.turning[1], transport[0], force_[1], transport[1], sum_[1], dt / steps);
    heave(transport[0], transport[1], basin.per_area, elevation, head_, dt / steps / settings_->planet.metres,
          lead_of_head);
  }
  for (int axis = 0; axis < 2; ++axis) {
    find_shift(sum_[axis], predicted_[axis], basin.depth[axis], mean_[axis], 1.0 / steps);
    add_to_columns(next_velocity_[axis], basin.open[axis], sum_[axis], velocity[axis]);
  }
}

void Model::move_tracers(double dt) {
  Weather weather = settings_->weather;
  for (double* rate : {&weather.heat, &weather.salt, &weather.restoring}) *rate *= dt;
  sweep<0>(water, velocity[0], basin.open[0], next_water_, settings_->planet.metres / dt);
  sweep<1>(next_water_, velocity[1], basin.open[1], water, settings_->planet.metres / dt);
  lift({}, water, basin.at_rest, diffusivity_, basin.per_area, basin.chart, next_water_, dt, weather);
  swap(water, next_water_);
  descend({}, water, basin.at_rest, elevation, settings_->sea);
}

}  // namespace ocean
