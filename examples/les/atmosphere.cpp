#include "les/atmosphere.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <stdexcept>

#include <amr/app/noise.hpp>

#include "les/site/sounding.hpp"

namespace les {

Atmosphere::Atmosphere(const Settings& settings) : top(settings.grid.height()) {
  const Forces& forces = settings.forces;
  const int last = 2 * settings.grid.cells[settings.grid.vertical()];
  for (int at = 0; at <= last; ++at) {
    const double z = top * at / last;
    const double slowed = std::pow(z / top, settings.start.exponent);
    const MeasuredAir air =
        settings.sounding.empty()
            ? MeasuredAir{z, forces.temperature.at(z), {slowed * forces.wind[0], slowed * forces.wind[1]}, NAN}
            : sounding_at(settings.sounding, z, settings.start.exponent);
    theta.push_back(air.theta);
    for (int axis = 0; axis < 3; ++axis) wind[axis].push_back(axis < 2 ? air.wind[axis] : 0);
    speed.push_back(std::hypot(air.wind[0], air.wind[1]));
    if (settings.is_moist || settings.radiation) vapour.push_back(air.vapour);
  }
  if (!vapour.empty()) add_thermodynamics(settings);
  if (settings.turbulence) add_gusts(settings, *settings.turbulence);
}

double Atmosphere::at(const std::vector<double>& profile, double height) const {
  const double place = height / top * static_cast<double>(profile.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), profile.size() - 2);
  return std::lerp(profile[below], profile[below + 1], place - static_cast<double>(below));
}

/// Without a measured one, the vapour is well mixed below the inversion, and no more humid above it than at the ground.
void Atmosphere::add_thermodynamics(const Settings& settings) {
  const double step = top / static_cast<double>(theta.size() - 1);
  const double at_ground = settings.humidity * saturation(theta[0], settings.air.pressure);
  for (std::size_t at = 0; at < theta.size(); ++at) {
    exner.push_back(
        at == 0 ? 1 : exner.back() - (2 * settings.air.gravity * step / (heat_capacity * (theta[at - 1] + theta[at]))));
    if (const double temperature = exner.back() * theta[at]; temperature < 150 || temperature > 400)
      throw std::runtime_error("moisture and the sun need air between 150 and 400 K at every height of the domain");
    const bool is_mixed = static_cast<double>(at) * step < settings.forces.temperature.inversion_height;
    const double most = (is_mixed ? 1 : settings.humidity) *
                        saturation(exner.back() * theta[at], settings.air.pressure_at(exner.back()));
    if (std::isnan(vapour[at])) vapour[at] = std::min(at_ground, most);
  }
}

/// Kraichnan's random waves with von Karman's spectrum, down to four cells in length. The mean wind carries them.
void Atmosphere::add_gusts(const Settings& settings, const Turbulence& turbulence) {
  constexpr int count = 96;
  constexpr double turn = 2 * std::numbers::pi;
  const Grid& grid = settings.grid;
  const double greatest = turn / (4 * std::max({grid.spacing(0), grid.spacing(1), grid.spacing(2)}));
  const double least = std::min(0.3 / turbulence.length, greatest / 2);
  double energy = 0;
  for (int number = 0; number < count; ++number) {
    const auto random = [&](int purpose) { return amr::app::noise_at({number, purpose, 0, 0}); };
    const double size = least * std::pow(greatest / least, (number + 0.5) / count);
    const double up = random(0);
    const double level = std::sqrt(1 - (up * up));
    Gust gust{{size * level * std::cos(turn * random(1)), size * level * std::sin(turn * random(1)), size * up},
              {random(2), random(3), random(4)},
              0,
              turn * random(5)};
    for (int axis = 0; axis < 2; ++axis) {
      double& k = gust.wavenumber[axis];
      if (settings.sides.is_periodic(axis)) k = std::round(k * grid.size[axis] / turn) * turn / grid.size[axis];
      gust.frequency += k * std::reduce(wind[axis].begin(), wind[axis].end()) / static_cast<double>(wind[axis].size());
    }
    const auto dot = [](const auto& a, const auto& b) {
      return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    const double along = dot(gust.amplitude, gust.wavenumber) / dot(gust.wavenumber, gust.wavenumber);
    for (int axis = 0; axis < 3; ++axis) gust.amplitude[axis] -= along * gust.wavenumber[axis];
    const double scaled = 1.339 * turbulence.length * size;
    const double share = std::pow(scaled, 5) / std::pow(1 + (scaled * scaled), 17.0 / 6);
    const double factor = std::sqrt(share / dot(gust.amplitude, gust.amplitude));
    for (double& amplitude : gust.amplitude) amplitude *= factor;
    energy += share / 2;
    gusts.push_back(gust);
  }
  for (Gust& gust : gusts)
    for (double& amplitude : gust.amplitude) amplitude *= turbulence.intensity * std::sqrt(3 / energy);
}

}  // namespace les
