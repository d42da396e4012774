// A double couple at a point.
#pragma once

#include <array>
#include <cstdint>

namespace seismic {

enum class TimeFunction : std::uint8_t { kupper, triangle, gaussian };

struct Earthquake {
  std::array<double, 3> position;
  std::array<double, 6> moment;  ///< xx, yy, zz, yz, xz, xy
  TimeFunction time_function;
  double start;
  double duration;

  /// The share of the moment that is released in a second.
  [[nodiscard]] double rate(double time) const;
  /// Above it, each time function has about a tenth of its amplitude or less.
  [[nodiscard]] double highest_frequency() const { return 2 / duration; }
};

/// The angles are in degrees, and mean what they do in Aki and Richards.
std::array<double, 6> double_couple(double moment, double strike, double dip, double rake);

}  // namespace seismic
