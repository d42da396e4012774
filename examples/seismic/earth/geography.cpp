// Krüger's series, to the fourth power of the third flattening, which leaves under a millimetre.
#include "seismic/earth/geography.hpp"

#include <cmath>
#include <numbers>

namespace seismic {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr double n1 = 1 / ((2 * 298.257222101) - 1);
constexpr double n2 = n1 * n1;
constexpr double n3 = n2 * n1;
constexpr double n4 = n2 * n2;
constexpr double scaled_radius = 0.9999 * 6378137 / (1 + n1) * (1 + (n2 / 4) + (n4 / 64));

using Series = std::array<double, 4>;
constexpr Series to_plane{(n1 / 2) - (2 * n2 / 3) + (5 * n3 / 16) + (41 * n4 / 180),
                          (13 * n2 / 48) - (3 * n3 / 5) + (557 * n4 / 1440), (61 * n3 / 240) - (103 * n4 / 140),
                          49561 * n4 / 161280};
constexpr Series to_sphere{(n1 / 2) - (2 * n2 / 3) + (37 * n3 / 96) - (n4 / 360),
                           (n2 / 48) + (n3 / 15) - (437 * n4 / 1440), (17 * n3 / 480) - (37 * n4 / 840),
                           4397 * n4 / 161280};
constexpr Series to_latitude{(2 * n1) - (2 * n2 / 3) - (2 * n3) + (116 * n4 / 45),
                             (7 * n2 / 3) - (8 * n3 / 5) - (227 * n4 / 45), (56 * n3 / 15) - (136 * n4 / 35),
                             4279 * n4 / 630};

/// The sum of `series[k]` times sin(2 (k + 1) angle), by Clenshaw's recurrence.
template <class Angle>
Angle sines(const Series& series, Angle angle) {
  const Angle twice_cosine = 2.0 * std::cos(2.0 * angle);
  Angle sum{};
  Angle before{};
  for (std::size_t k = series.size(); k-- > 0;) {
    const Angle next = series[k] + (twice_cosine * sum) - before;
    before = sum;
    sum = next;
  }
  return sum * std::sin(2.0 * angle);
}

}  // namespace

Geography::Geography(Degrees origin, double azimuth)
    : origin_(origin), azimuth_(azimuth), shift_(projected(origin)), turn_(std::polar(1.0, azimuth * degree)) {}

std::complex<double> Geography::projected(Degrees place) const {
  const double eccentricity = 2 * std::sqrt(n1) / (1 + n1);
  const double sine = std::sin(place.latitude * degree);
  const double conformal = std::sinh(std::atanh(sine) - (eccentricity * std::atanh(eccentricity * sine)));
  const double east = (place.longitude - origin_.longitude) * degree;
  const std::complex sphere(std::atan2(conformal, std::cos(east)),
                            std::atanh(std::sin(east) / std::hypot(1.0, conformal)));
  return scaled_radius * (sphere + sines(to_plane, sphere));
}

std::array<double, 2> Geography::to_grid(Degrees place) const {
  const std::complex at = (projected(place) - shift_) / turn_;
  return {at.real(), at.imag()};
}

Degrees Geography::to_degrees(double x, double y) const {
  const std::complex plane = ((std::complex(x, y) * turn_) + shift_) / scaled_radius;
  const std::complex sphere = plane - sines(to_sphere, plane);
  const double conformal = std::asin(std::sin(sphere.real()) / std::cosh(sphere.imag()));
  return {origin_.longitude + (std::atan2(std::sinh(sphere.imag()), std::cos(sphere.real())) / degree),
          (conformal + sines(to_latitude, conformal)) / degree};
}

}  // namespace seismic
