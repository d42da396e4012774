#include "les/radiation/sun.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace les {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr double solar_constant = 1361;

double sine(double degrees) { return std::sin(degrees * degree); }
double cosine(double degrees) { return std::cos(degrees * degree); }

/// Saemundsson's formula, in degrees.
double refraction(double elevation) {
  return elevation < -1 ? 0 : std::max(1.02 / 60 / std::tan((elevation + (10.3 / (elevation + 5.11))) * degree), 0.0);
}

}  // namespace

Sun sun_at(double time, double latitude, double longitude) {
  const double days = (time / 86400) - 10957.5;  // from noon on 1 January 2000
  const double centuries = days / 36525;
  const double anomaly = 357.52911 + (35999.05029 * centuries);
  const double centre = ((1.914602 - (0.004817 * centuries)) * sine(anomaly)) + (0.019993 * sine(2 * anomaly)) +
                        (0.000289 * sine(3 * anomaly));
  const double node = 125.04 - (1934.136 * centuries);
  const double nutation = -0.00478 * sine(node);
  const double along_ecliptic = 280.46646 + (36000.76983 * centuries) + centre - 0.00569 + nutation;
  const double obliquity = 23.439291 - (0.0130042 * centuries) + (0.00256 * cosine(node));
  const double declination = std::asin(sine(obliquity) * sine(along_ecliptic)) / degree;
  const double ascension = std::atan2(cosine(obliquity) * sine(along_ecliptic), cosine(along_ecliptic)) / degree;
  const double hour = 280.46061837 + (360.98564736629 * days) + (nutation * cosine(obliquity)) + longitude - ascension;

  const double up = (sine(latitude) * sine(declination)) + (cosine(latitude) * cosine(declination) * cosine(hour));
  const double south = (sine(latitude) * cosine(declination) * cosine(hour)) - (cosine(latitude) * sine(declination));
  const double west = cosine(declination) * sine(hour);
  const double elevation = std::atan2(up, std::hypot(south, west)) / degree;
  const double distance = 1.00014 - (0.01671 * cosine(anomaly)) - (0.00014 * cosine(2 * anomaly));
  return {90 - elevation - refraction(elevation), 180 + (std::atan2(west, south) / degree),
          solar_constant / (distance * distance)};
}

}  // namespace les
