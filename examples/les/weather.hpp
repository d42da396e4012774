// The settings of the optional parts: the sun and the surfaces, trees, moisture, and a turbulent inflow.
#pragma once

#include <optional>
#include <vector>

#include <amr/app.hpp>

#include "les/kernels/facet.hpp"

namespace les {

struct Settings;

inline constexpr std::array material_names{"asphalt", "grass", "water", "roof", "wall"};

struct Radiation {
  double start = 0;  ///< in seconds since the start of 1970, in UTC
  double latitude = 0;
  double longitude = 0;
  std::optional<double> zenith;
  std::optional<double> azimuth;

  std::vector<double> measured;  ///< the beam, the diffuse light and the long waves, or empty
  bool uses_dudhia = false;
  bool uses_rrtm = false;
  double turbidity = 0;
  double regional_albedo = 0;

  Materials materials;
  double indoors = 0;
  double spin_up = 0;
  double interval = 0;
  int rays = 0;
};

struct Trees {
  double leaf_area_index = 0;
  double crown = 0;  ///< its share of the height
  double drag = 0;
};

/// Half a sine in time, which takes the place of the flow.
struct Updraught {
  double speed = 0;
  double duration = 0;
};

struct Turbulence {
  double intensity = 0;
  double length = 0;
};

/// Requires the grid, the sides and the scheme.
void read_weather(const amr::app::RunFile& file, Settings& settings);

}  // namespace les
