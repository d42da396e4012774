// The air at several heights, from a file.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "les/kernels/air.hpp"

namespace les {

struct MeasuredAir {
  double height;
  double theta;
  std::array<double, 2> wind;
  double vapour;  ///< NaN if the file has none
};

/// Of a wind that comes from so many degrees clockwise of north.
std::array<double, 2> wind_from(double direction, double speed);

/// Returns the five numbers of each row, which a checkpoint can hold. The rows must reach the height `top`.
std::vector<double> parse_sounding(std::string_view text, const std::string& name, const Air& air, double top);

/// It is linear between the rows. Below the first, the wind falls with this power of the height.
MeasuredAir sounding_at(const std::vector<double>& rows, double height, double exponent);

}  // namespace les
