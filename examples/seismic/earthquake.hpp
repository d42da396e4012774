// A moment tensor or a force at a point.
#pragma once

#include <array>
#include <cstdint>

namespace seismic {

enum class TimeFunction : std::uint8_t { kupper, triangle, gaussian, boxcar, cosine, herrmann, texp };

/// xx, yy, zz, yz, xz, xy
using Tensor = std::array<double, 6>;

struct Earthquake {
  std::array<double, 3> position{};
  Tensor moment{};
  std::array<double, 3> impulse{};  ///< the integral of a force over time
  TimeFunction time_function = TimeFunction::kupper;
  double start = 0;
  double duration = 0;
  bool is_in_water = false;

  /// The share of the moment, or of the impulse, that is released in a second.
  [[nodiscard]] double rate(double time) const;
  [[nodiscard]] double peak_rate() const;
  /// Above it, each time function has about a tenth of its amplitude or less.
  [[nodiscard]] double highest_frequency() const { return 2 / duration; }
};

/// The angles are in degrees, and mean what they do in Aki and Richards.
Tensor double_couple(double moment, double strike, double dip, double rake);
/// In axes that are turned from x towards y by so many degrees.
Tensor turned(const Tensor& tensor, double azimuth);
double scalar_moment(const Tensor& tensor);

/// By IASPEI's standard, in N m.
double moment_of_magnitude(double magnitude);
double magnitude_of_moment(double moment);

}  // namespace seismic
