#include "seismic/earthquake.hpp"

#include <cmath>
#include <numbers>

namespace seismic {

using std::numbers::pi;

double Earthquake::rate(double time) const {
  const double done = (time - start) / duration;
  const double from_middle = std::abs(done - 0.5);
  if (time_function == TimeFunction::gaussian)  // with a standard deviation of a sixth of the duration
    return 6 / (std::sqrt(2 * pi) * duration) * std::exp(-18 * from_middle * from_middle);
  if (time_function == TimeFunction::texp)
    return done > 0 ? 4 * pi * pi * done * std::exp(-2 * pi * done) / duration : 0;
  if (from_middle >= 0.5) return 0;
  switch (time_function) {
    case TimeFunction::triangle:
      return (2 - (4 * from_middle)) / duration;
    case TimeFunction::boxcar:
      return 1 / duration;
    case TimeFunction::cosine:
      return (1 + std::cos(2 * pi * from_middle)) / duration;
    case TimeFunction::herrmann:
      return (from_middle < 0.25 ? 2 - (16 * from_middle * from_middle) : 16 * std::pow(0.5 - from_middle, 2)) /
             duration;
    default:
      return 3 * pi / (4 * duration) * std::pow(std::cos(pi * from_middle), 3);
  }
}

double Earthquake::peak_rate() const {
  return rate(start + (duration / (time_function == TimeFunction::texp ? 2 * pi : 2)));
}

Tensor double_couple(double moment, double strike, double dip, double rake) {
  for (double* angle : {&strike, &dip, &rake}) *angle *= pi / 180;
  const std::array along{std::cos(strike), std::sin(strike), 0.0};
  const std::array up_dip{std::cos(dip) * along[1], -std::cos(dip) * along[0], -std::sin(dip)};
  const std::array normal{-std::sin(dip) * along[1], std::sin(dip) * along[0], -std::cos(dip)};
  const auto slip = [&](int i) { return (std::cos(rake) * along[i]) + (std::sin(rake) * up_dip[i]); };
  const auto part = [&](int i, int j) { return moment * ((slip(i) * normal[j]) + (slip(j) * normal[i])); };
  return {part(0, 0), part(1, 1), part(2, 2), part(1, 2), part(0, 2), part(0, 1)};
}

Tensor turned(const Tensor& tensor, double azimuth) {
  const auto [xx, yy, zz, yz, xz, xy] = tensor;
  const double c = std::cos(azimuth * pi / 180);
  const double s = std::sin(azimuth * pi / 180);
  return {(c * c * xx) + (s * s * yy) + (2 * c * s * xy),
          (s * s * xx) + (c * c * yy) - (2 * c * s * xy),
          zz,
          (c * yz) - (s * xz),
          (c * xz) + (s * yz),
          (c * s * (yy - xx)) + (((c * c) - (s * s)) * xy)};
}

double scalar_moment(const Tensor& tensor) {
  return std::hypot(std::hypot(tensor[0], tensor[1], tensor[2]) / std::numbers::sqrt2,
                    std::hypot(tensor[3], tensor[4], tensor[5]));
}

double moment_of_magnitude(double magnitude) { return std::pow(10, (1.5 * magnitude) + 9.1); }
double magnitude_of_moment(double moment) { return (std::log10(moment) - 9.1) / 1.5; }

}  // namespace seismic
