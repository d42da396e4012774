#include "les/radiation/sky.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "les/kernels/air.hpp"

namespace les {
namespace {

constexpr double gravity = 9.80665;

double cosine_of(const Sun& sun) { return std::cos(sun.zenith * std::numbers::pi / 180); }

/// In degrees Celsius. Kondo's fits turn back in air that is drier than any that he used.
double dew_point(const AirColumn& column) {
  const double hectopascals = column.pressure[0] / 100 * column.vapour[0] / (vapour_over_air + column.vapour[0]);
  const double decades = std::log10(std::max(hectopascals, 0.2) / 6.1078);
  return 237.3 * decades / (7.5 - decades);
}

/// The per cent that a cloud reflects or absorbs together, by Dudhia's reading of Stephens (1978). The rows are for
/// slant paths of 0, 10, 100, 1,000 and 10,000 g/m2, and the columns for these cosines.
constexpr std::array cosines{0.0, 0.2, 0.5, 1.0};
constexpr std::array<std::array<double, 4>, 5> cloud_losses{{{0, 0, 0, 0},
                                                             {69, 58 + 2.5, 40 + 4, 15 + 5},
                                                             {90, 80 + 2.6, 70 + 7, 60 + 10},
                                                             {94, 90 + 3.3, 82 + 10, 78 + 14},
                                                             {96, 92 + 3.7, 85 + 10, 80 + 15}}};

double cloud_loss(double grams, double cosine) {
  const double decades = std::min(std::log10(1 + grams), 3.999);
  const auto row = static_cast<std::size_t>(decades);
  const auto left =
      static_cast<std::size_t>(std::upper_bound(cosines.begin() + 1, cosines.end() - 1, cosine) - cosines.begin() - 1);
  const auto in_row = [&](std::size_t number) {
    return std::lerp(cloud_losses[number][left], cloud_losses[number][left + 1],
                     (cosine - cosines[left]) / (cosines[left + 1] - cosines[left]));
  };
  return std::lerp(in_row(row), in_row(row + 1), decades - std::floor(decades)) / 100;
}

double diffuse_share(double clearness) {
  if (clearness <= 0.22) return 1 - (0.09 * clearness);
  if (clearness > 0.8) return 0.165;
  return 0.9511 + (clearness * (-0.1604 + (clearness * (4.388 + (clearness * (-16.638 + (clearness * 12.336)))))));
}

}  // namespace

void AirColumn::extend(double height, double first_vapour) {
  constexpr double step = 250;
  for (int count = 0; height + (count * step) < 40e3; ++count) {
    const double bottom = height + (count * step);
    const double top = temperature.back() - (0.0065 * std::clamp(11e3 - bottom, 0.0, step));
    pressure.push_back(pressure.back() * std::exp(-gravity * step / (gas_constant * (temperature.back() + top) / 2)));
    temperature.push_back(top);
    vapour.push_back(std::max(first_vapour * std::exp(-(count + 0.5) * step / 2e3), 4e-6 * vapour_over_air));
    cloud.push_back(0);
  }
}

double AirColumn::mass(std::size_t layer) const { return (pressure[layer] - pressure[layer + 1]) / gravity; }

Sunlight kondo_short_wave(const Sun& sun, const AirColumn& column, double turbidity, double regional_albedo) {
  const double cosine = cosine_of(sun);
  if (sun.zenith >= 90) return {};
  // No path through a round atmosphere is longer.
  const double m = column.pressure[0] / 101325 * std::min(1 / cosine, 38.0);
  const double x = (0.0312 * dew_point(column)) - 0.0963;
  const double root = std::sqrt(turbidity);
  const double global = (0.21 - (0.2 * turbidity) + (0.7 * std::pow(10, -m * (0.056 + (0.16 * root))))) *
                        (1 - (0.014 * (m + 7 + (2 * x)) * x)) *
                        (1 + ((0.066 + (0.34 * root)) * (regional_albedo - 0.15)));
  const double beam = (0.15 - (0.2 * turbidity) + (0.75 * std::pow(10, -m * (0.075 + (0.65 * turbidity))))) *
                      (1 - (0.02 * (m + 5.5 + (1.5 * x)) * x));
  const double all = std::clamp(global, 0.0, 1.0);
  // The fit would leave a tenth of the beam at the horizon.
  const double direct = std::clamp(beam, 0.0, all) * std::min(10 * cosine, 1.0);
  return {sun.strength * direct, sun.strength * cosine * (all - direct)};
}

double kondo_long_wave(const AirColumn& column) {
  const double y = (0.0315 * dew_point(column)) - 0.1836;
  double water = 0;
  for (std::size_t layer = 0; layer < column.cloud.size(); ++layer) water += column.cloud[layer] * column.mass(layer);
  const double clear = std::min(0.74 + (0.19 * y) + (0.07 * y * y), 1.0);
  return glow(column.temperature[0]) * (1 - ((1 - clear) * std::exp(-cloud_absorption * water)));
}

double vapour_absorption(double centimetres) {
  return 2.9 * centimetres / (std::pow(1 + (141.5 * centimetres), 0.635) + (5.925 * centimetres));
}

Sunlight dudhia_short_wave(const Sun& sun, const AirColumn& column) {
  const double cosine = cosine_of(sun);
  if (sun.zenith >= 90) return {};
  // These are shares of the light above the atmosphere. Each cause acts on what the others have left.
  double left = 1;
  double scattered = 0;
  double by_vapour = 0;
  double by_cloud = 0;
  double centimetres = 0;
  double grams = 0;
  for (std::size_t layer = column.vapour.size(); layer-- > 0;) {
    const double slant = column.mass(layer) / cosine;
    const double wetter = centimetres + (column.vapour[layer] * slant / 10);
    const double cloudier = grams + (1000 * column.cloud[layer] * slant);
    const double absorbed =
        (vapour_absorption(wetter) - vapour_absorption(centimetres)) * std::max(1 - by_cloud - scattered, 0.0);
    const double shaded =
        (cloud_loss(cloudier, cosine) - cloud_loss(grams, cosine)) * std::max(1 - by_vapour - scattered, 0.0);
    const double strayed = 1e-5 * slant * left;
    left = std::max(left - absorbed - shaded - strayed, 0.01 * left);
    scattered += strayed;
    by_vapour += absorbed;
    by_cloud += shaded;
    centimetres = wetter;
    grams = cloudier;
  }
  return {sun.strength * left * (1 - diffuse_share(left)), sun.strength * cosine * left * diffuse_share(left)};
}

}  // namespace les
