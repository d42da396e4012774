#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "seismic/settings.hpp"

namespace seismic {

/// Once the sources have ended, nothing gives the ground energy. This finds an instability long before it overflows.
class GrowthCheck {
 public:
  explicit GrowthCheck(const Settings& settings);

  /// Returns the mean square of the speed, or throws if that has grown.
  double checked(std::int64_t step, double mean_square);

 private:
  double dt_;
  double quiet_from_ = 0;
  /// The greatest of several counts, since the speed of a standing wave passes through 0.
  std::array<double, 8> recent_{};
  std::size_t seen_ = 0;
  std::int64_t next_step_ = 0;
  double least_ = INFINITY;
};

}  // namespace seismic
