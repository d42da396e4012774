// Long waves through the library RTE-RRTMGP. A build without it has rrtm_missing.cpp.
#pragma once

#include "les/radiation/sky.hpp"

namespace les {

extern const bool has_rrtm;

/// Mole fractions, besides those of water, oxygen and nitrogen.
struct Gases {
  double carbon_dioxide = 4.2e-4;
  double methane = 1.9e-6;
  double nitrous_oxide = 3.4e-7;
};

struct LongWaves {
  double down_at_ground;
  double up_at_top;
};

/// The ground is black, and as warm as the air on it. Requires `has_rrtm`.
LongWaves rrtm_long_wave(const AirColumn& column, const Gases& gases = {});

}  // namespace les
