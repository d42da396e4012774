// The air at the start and where it flows in, as profiles for `in_profile`.
#pragma once

#include <array>
#include <vector>

#include "les/settings.hpp"

namespace les {

/// Each profile has a value at every centre and face of the finest level.
struct Atmosphere {
  explicit Atmosphere(const Settings& settings);

  [[nodiscard]] double at(const std::vector<double>& profile, double height) const;

  double top;
  std::vector<double> theta;
  std::array<std::vector<double>, 3> wind;
  std::vector<double> speed;
  /// These two are empty unless there is moisture or a sun.
  std::vector<double> exner;
  std::vector<double> vapour;
  std::vector<Gust> gusts;  ///< empty unless the inflow is turbulent

 private:
  void add_thermodynamics(const Settings& settings);
  void add_gusts(const Settings& settings, const Turbulence& turbulence);
};

}  // namespace les
