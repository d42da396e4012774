// The sun's place in the sky.
#pragma once

namespace les {

struct Sun {
  double zenith = 0;    ///< in degrees, as it appears through the air
  double azimuth = 0;   ///< in degrees clockwise from north
  double strength = 0;  ///< above the atmosphere, in W/m2
};

/// By the short series in Meeus's Astronomical Algorithms, chapters 12 and 25, which hold to about 0.01 degrees for
/// centuries. `time` is in seconds since the start of 1970 in UTC, and the longitude counts eastwards.
Sun sun_at(double time, double latitude, double longitude);

}  // namespace les
