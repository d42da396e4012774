// From speeds and Q to the moduli of three Zener bodies.
#pragma once

#include <array>

#include "seismic/kernels/laminate.hpp"

namespace seismic {

/// As a run file gives it.
struct Material {
  double vp;
  double vs;
  double density;
  double qp;
  double qs;
};

/// Three bodies of equal strength, which relax at the ends of the band and at its geometric mean.
class Attenuation {
 public:
  Attenuation(const std::array<double, 2>& band, double reference_frequency);

  /// Its phase speeds at the reference frequency are the material's.
  [[nodiscard]] Rock rock(const Material& material) const;
  [[nodiscard]] Zener<double> zener(double dt) const;
  [[nodiscard]] double reference_frequency() const { return reference_; }

 private:
  [[nodiscard]] Stiffness stiffness(double modulus, double q) const;

  std::array<double, 3> frequencies_;
  double reference_;
  double strength_;  ///< times Q
};

/// With the same speeds at every frequency.
Rock lossless(const Material& material);

}  // namespace seismic
