// Between longitude and latitude, and the grid's x and y.
#pragma once

#include <array>
#include <complex>

namespace seismic {

struct Degrees {
  double longitude;
  double latitude;
};

/// A transverse Mercator projection of the ellipsoid GRS 80, with OpenSWPC's scale of 0.9999 on its meridian.
class Geography {
 public:
  /// `origin` lies at x = y = 0, where x points `azimuth` degrees east of north.
  Geography(Degrees origin, double azimuth);

  [[nodiscard]] std::array<double, 2> to_grid(Degrees place) const;
  [[nodiscard]] Degrees to_degrees(double x, double y) const;
  [[nodiscard]] double azimuth() const { return azimuth_; }

 private:
  /// Northing from the equator, plus i times easting.
  [[nodiscard]] std::complex<double> projected(Degrees place) const;

  Degrees origin_;
  double azimuth_;
  std::complex<double> shift_;
  std::complex<double> turn_;
};

}  // namespace seismic
