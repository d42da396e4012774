#include "seismic/growth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace seismic {

GrowthCheck::GrowthCheck(const Settings& settings) : dt_(settings.schedule.dt) {
  for (const Earthquake& source : settings.sources) quiet_from_ = std::max(quiet_from_, source.start + source.duration);
}

double GrowthCheck::checked(std::int64_t step, double mean_square) {
  constexpr int least_steps_apart = 50;
  const double time = static_cast<double>(step) * dt_;
  if (time < quiet_from_ || step < next_step_) return mean_square;
  next_step_ = step + least_steps_apart;
  recent_[seen_++ % recent_.size()] = mean_square;
  if (seen_ >= recent_.size()) least_ = std::min(least_, std::ranges::max(recent_));
  if (mean_square > 100 * least_)
    throw std::runtime_error(
        fmt::format("the run is unstable: at time {:.6g}, the mean square of the speed has grown a hundredfold with no "
                    "source. "
                    "On a refined mesh, try a greater 'scheme.filter'",
                    time));
  return mean_square;
}

}  // namespace seismic
