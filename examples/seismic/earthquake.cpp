#include "seismic/earthquake.hpp"

#include <cmath>
#include <numbers>

namespace seismic {

using std::numbers::pi;

double Earthquake::rate(double time) const {
  const double from_middle = ((time - start) / duration) - 0.5;
  if (time_function == TimeFunction::gaussian)  // with a standard deviation of a sixth of the duration
    return 6 / (std::sqrt(2 * pi) * duration) * std::exp(-18 * from_middle * from_middle);
  if (std::abs(from_middle) >= 0.5) return 0;
  if (time_function == TimeFunction::triangle) return (2 - (4 * std::abs(from_middle))) / duration;
  return 3 * pi / (4 * duration) * std::pow(std::cos(pi * from_middle), 3);
}

std::array<double, 6> double_couple(double moment, double strike, double dip, double rake) {
  for (double* angle : {&strike, &dip, &rake}) *angle *= pi / 180;
  const std::array along{std::cos(strike), std::sin(strike), 0.0};
  const std::array up_dip{std::cos(dip) * along[1], -std::cos(dip) * along[0], -std::sin(dip)};
  const std::array normal{-std::sin(dip) * along[1], std::sin(dip) * along[0], -std::cos(dip)};
  const auto slip = [&](int i) { return (std::cos(rake) * along[i]) + (std::sin(rake) * up_dip[i]); };
  const auto part = [&](int i, int j) { return moment * ((slip(i) * normal[j]) + (slip(j) * normal[i])); };
  return {part(0, 0), part(1, 1), part(2, 2), part(1, 2), part(0, 2), part(0, 1)};
}

}  // namespace seismic
