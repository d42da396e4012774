// The drag of trees, and the pull of the damping layer towards a sounding.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "les/atmosphere.hpp"
#include "les/fields.hpp"
#include "les/site/site.hpp"

namespace les {

class Forcing {
 public:
  /// Requires that the trees are in blocks of the finest level.
  Forcing(const Settings& settings, const Site& site, const Atmosphere& atmosphere, Fields<3>& fields);

  /// These add to a stage: the first to `next`, and the second to the new temperature.
  void push_velocity(double dt);
  void push_temperature(double dt);
  /// The greatest, in 1/s.
  [[nodiscard]] double decay_rate() const;

 private:
  Fields<3>* fields_;
  double top_;
  double drag_ = 0;
  std::optional<Field<3>> foliage_;
  /// The main kernels damp towards one wind and a straight line of temperature. These profiles for u, v and the
  /// temperature add what a sounding differs by.
  std::array<std::vector<double>, 3> pulls_;
};

}  // namespace les
