#include "seismic/earth/rock.hpp"

#include <cmath>
#include <complex>
#include <numbers>

namespace seismic {
namespace {

/// A modulus is its relaxed value times `1 + strength * response`.
std::complex<double> response(const std::array<double, 3>& frequencies, double f) {
  std::complex<double> sum;
  for (const double own : frequencies) sum += std::complex(0.0, f) / std::complex(own, f);
  return sum / 3.0;
}

/// Brings the imaginary part closest to 1 over the band, by least squares. The points are spaced by equal ratios.
double fit(const std::array<double, 3>& frequencies) {
  constexpr int points = 4096;
  double first = 0;
  double second = 0;
  for (int point = 0; point < points; ++point) {
    const double f = frequencies[0] * std::pow(frequencies[2] / frequencies[0], (point + 0.5) / points);
    const double loss = response(frequencies, f).imag();
    first += f * loss;
    second += f * loss * loss;
  }
  return first / second;
}

}  // namespace

Attenuation::Attenuation(const std::array<double, 2>& band, double reference_frequency)
    : frequencies_{band[0], std::sqrt(band[0] * band[1]), band[1]},
      reference_(reference_frequency),
      strength_(fit(frequencies_)) {}

Stiffness Attenuation::stiffness(double modulus, double q) const {
  const double strength = strength_ / q;
  const double slowness = (1.0 / std::sqrt(1.0 + (strength * response(frequencies_, reference_)))).real();
  const double relaxed = modulus * slowness * slowness;
  return {relaxed, relaxed * (1 + strength)};
}

Rock Attenuation::rock(const Material& material) const {
  const Rock plain = lossless(material);
  return {material.density, stiffness(plain.p.relaxed, material.qp), stiffness(plain.s.relaxed, material.qs)};
}

Zener<double> Attenuation::zener(double dt) const {
  Zener<double> made{};
  for (int body = 0; body < 3; ++body) {
    const double half = std::numbers::pi * frequencies_[body] * dt;
    made.decay[body] = (1 - half) / (1 + half);
    made.gain[body] = (1 - (made.decay[body] * made.decay[body])) / 2;
  }
  return made;
}

Rock lossless(const Material& material) {
  const double p = material.density * material.vp * material.vp;
  const double s = material.density * material.vs * material.vs;
  return {material.density, {p, p}, {s, s}};
}

}  // namespace seismic
