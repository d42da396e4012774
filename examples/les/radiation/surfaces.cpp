#include "les/radiation/surfaces.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <amr/files.hpp>

#include "kernels/forcing.amr.hpp"
#include "kernels/surfaces.amr.hpp"
#include "les/radiation/rrtm.hpp"

namespace les {
namespace {

/// The sun moves 2.5 degrees in it.
constexpr double spin_up_step = 600;

template <class T>
std::vector<double> numbers_of(const FacetField<T>& field) {
  const std::vector<T> values = field.to_array(0);
  std::vector<double> numbers(values.size() * sizeof(T) / sizeof(double));
  std::memcpy(numbers.data(), values.data(), numbers.size() * sizeof(double));
  return numbers;
}

template <class T>
void set_numbers(FacetField<T>& field, const std::vector<double>& numbers) {
  std::vector<T> values(numbers.size() * sizeof(double) / sizeof(T));
  std::memcpy(values.data(), numbers.data(), values.size() * sizeof(T));
  field.from_array(values, 0);
}

}  // namespace

Surfaces::Surfaces(const Settings& settings, const Site& site, const Atmosphere& atmosphere, const amr::Mesh<3>& mesh,
                   Fields<3>& fields)
    : settings_(settings.radiation.value_or(Radiation())),
      air_(settings.air),
      grid_(settings.grid),
      atmosphere_(&atmosphere),
      fields_(&fields),
      radiosity_(Facets(site, settings), settings_.rays),
      probes_(mesh, radiosity_.facets.positions()),
      sources_(mesh, radiosity_.facets.positions()),
      heating_(fields.spare, "heating") {
  if (fields.water) moistening_.emplace(heating_, "moistening");
}

std::vector<Ambient> Surfaces::sample_air() {
  Fields<3>& f = *fields_;
  measure_speed(f.velocity[0], f.velocity[1], f.velocity[2], f.spare);
  probes_.record(f.theta.now);
  probes_.record(f.spare);
  if (f.water) probes_.record((*f.water)[0].now);
  const std::vector<double> rows = probes_.take();
  const std::vector<std::array<double, 3>> positions = radiosity_.facets.positions();
  const std::size_t count = positions.size();
  std::vector<Ambient> air(count);
  for (std::size_t at = 0; at < count; ++at) {
    const double exner = atmosphere_->at(atmosphere_->exner, positions[at][2]);
    const double vapour = f.water ? rows[(2 * count) + at] : atmosphere_->at(atmosphere_->vapour, positions[at][2]);
    air[at] = {rows[at] * exner, vapour, rows[count + at], air_.pressure_at(exner)};
  }
  ambient_.from_array(air, 0);
  return air;
}

AirColumn Surfaces::column_of_air() const {
  std::vector<double> centres(grid_.cells[2]);
  for (int k = 0; k < grid_.cells[2]; ++k) centres[k] = (k + 0.5) * grid_.spacing(2);
  const auto means = [&](const Field<3>& field) { return amr::plane_averages(field, 2, centres).values; };
  const std::vector<double> theta = means(fields_->theta.now);
  AirColumn column;
  for (int k = 0; k <= grid_.cells[2]; ++k) {
    const double exner = atmosphere_->at(atmosphere_->exner, k * grid_.spacing(2));
    column.pressure.push_back(air_.pressure_at(exner));
    column.temperature.push_back(exner * (theta[std::max(k - 1, 0)] + theta[std::min(k, grid_.cells[2] - 1)]) / 2);
  }
  if (const auto& water = fields_->water) {
    column.vapour = means((*water)[0].now);
    column.cloud = means((*water)[1].now);
  } else {
    for (const double z : centres) column.vapour.push_back(atmosphere_->at(atmosphere_->vapour, z));
    column.cloud.resize(centres.size());
  }
  column.extend(grid_.height(), column.vapour.back());
  return column;
}

void Surfaces::advance(double time, double dt, const std::vector<Ambient>& air) {
  Sun sun = sun_at(settings_.start + time + (dt / 2), settings_.latitude, settings_.longitude);
  sun.zenith = settings_.zenith.value_or(sun.zenith);
  sun.azimuth = settings_.azimuth.value_or(sun.azimuth);
  Sunlight sunlight;
  double long_wave = 0;
  if (const std::vector<double>& measured = settings_.measured; !measured.empty()) {
    sunlight = {measured[0], measured[1]};
    long_wave = measured[2];
  } else {
    const AirColumn column = column_of_air();
    sunlight = settings_.uses_dudhia ? dudhia_short_wave(sun, column)
                                     : kondo_short_wave(sun, column, settings_.turbidity, settings_.regional_albedo);
    long_wave = settings_.uses_rrtm ? rrtm_long_wave(column).down_at_ground : kondo_long_wave(column);
  }
  if (sun.zenith >= 90) sunlight = {};

  const Exchange light = radiosity_.solve(sun, sunlight, long_wave, settings_.materials, time < 0);
  balance(radiosity_.places, radiosity_.arriving, ambient_, radiosity_.skin, inside_, outcome_, settings_.materials,
          air_, radiosity_.facets.scene.spacing, settings_.indoors, dt);
  const double area = radiosity_.facets.plan_area();
  const auto albedo = [&](double out, double in) { return light.short_in > 0 ? out / in : NAN; };
  budget_ = {sun.zenith,
             sun.azimuth,
             sunlight.beam,
             sunlight.diffuse,
             long_wave,
             (light.short_in - light.short_out) / area,
             (light.long_in - light.long_out) / area,
             0,
             0,
             0,
             albedo(light.short_out, light.short_in),
             albedo(light.out_of_streets, light.out_of_streets + light.absorbed_in_streets)};
  if (time >= 0) hand_over(air);
}

void Surfaces::hand_over(const std::vector<Ambient>& air) {
  constexpr std::size_t first_flux = 7;
  const Facets& facets = radiosity_.facets;
  const std::vector<Outcome> outcomes = outcome_.to_array(0);
  const auto spread = [&](std::size_t flux, Field<3>* rate, double energy) {
    std::vector<double> amounts(outcomes.size());
    for (std::size_t at = 0; at < amounts.size(); ++at) {
      budget_[first_flux + flux] += facets.areas[at] * outcomes[at][flux] / facets.plan_area();
      amounts[at] = facets.areas[at] * outcomes[at][flux] / (air_.density * energy);
    }
    if (rate == nullptr) return;
    set_all(*rate, 0);
    sources_.add(*rate, amounts);
  };
  spread(0, &heating_, heat_capacity);
  spread(1, moistening_ ? &*moistening_ : nullptr, latent_heat);
  spread(2, nullptr, 1);

  const std::vector<double> skins = radiosity_.skin.to_array(0);
  drags_.clear();
  streets_.clear();
  for (std::size_t top = 0, globe = facets.columns.size(); top < facets.columns.size(); ++top, ++globe) {
    drags_.push_back(static_cast<float>(outcomes[top][3]));
    streets_.push_back(skins[top]);
    for (const double value : {outcomes[globe][0], outcomes[globe][1], air[globe][0], air[globe][2]})
      streets_.push_back(facets.places[globe][kind_of] == globe_facet ? value : NAN);
  }
}

void Surfaces::spin_up() {
  const std::vector<Ambient> air = sample_air();
  std::vector<double> skins(air.size());
  std::vector<Strata> insides(air.size());
  for (std::size_t at = 0; at < air.size(); ++at) insides[at].fill(skins[at] = air[at][0]);
  radiosity_.skin.from_array(skins, 0);
  inside_.from_array(insides, 0);
  const int steps = static_cast<int>(std::ceil(settings_.spin_up / spin_up_step));
  for (int left = steps; left > 0; --left) advance(-settings_.spin_up * left / steps, settings_.spin_up / steps, air);
  advance(0, settings_.interval, air);
  intervals_ = 1;
}

double Surfaces::release(double time, double dt) {
  constexpr std::size_t latent = 8;
  double evaporated = 0;
  for (const double end = time + dt; time < end;) {
    if (time >= until()) {
      advance(until(), settings_.interval, sample_air());
      ++intervals_;
    }
    const double part = std::min(end, until()) - time;
    add_source(fields_->theta.now, heating_, part);
    if (moistening_ && fields_->water) add_source((*fields_->water)[0].now, *moistening_, part);
    evaporated += part * budget_[latent] * radiosity_.facets.plan_area() / (air_.density * latent_heat);
    time = std::min(end, until());
  }
  return evaporated;
}

std::vector<amr::Kept> Surfaces::kept() {
  std::vector<amr::Kept> list{heating_,
                              {"intervals", intervals_},
                              {"budget", budget_},
                              {"drag coefficients", drags_},
                              {"streets", streets_},
                              {"skins", saved_[0]},
                              {"strata", saved_[1]},
                              {"radiosities", saved_[2]}};
  if (moistening_) list.emplace_back(*moistening_);
  return list;
}

void Surfaces::before_saving() {
  saved_ = {numbers_of(radiosity_.skin), numbers_of(inside_), numbers_of(radiosity_.leaving)};
}

void Surfaces::after_loading() {
  set_numbers(radiosity_.skin, saved_[0]);
  set_numbers(inside_, saved_[1]);
  set_numbers(radiosity_.leaving, saved_[2]);
}

}  // namespace les
