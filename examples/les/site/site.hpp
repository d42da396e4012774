// The maps and the stations, on the grid.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <amr/app.hpp>
#include <amr/files/checkpoint.hpp>

#include "les/settings.hpp"

namespace les {

/// A number for each column of the finest level, x fastest, or nothing if all are 0.
using Plan = std::vector<float>;

struct Site {
  /// The tops of the solid cells, above the domain's floor. In 2D it has a height for each cell.
  Plan roofs;
  Plan ground;                     ///< the part of those that is terrain
  Plan trees;                      ///< their heights above the ground
  Plan classes;                    ///< 1 more than the number of the ground's material
  std::array<double, 2> origin{};  ///< the domain's corner, in the maps' coordinates
  std::string projection;
  std::vector<double> stations;  ///< x, y and z of each
  std::string station_names;     ///< each on a line

  /// What a run with these settings has, and a checkpoint must hold.
  [[nodiscard]] std::vector<amr::Kept> kept(const Settings& settings);
};

inline double value_in(const Plan& plan, std::size_t column) { return plan.empty() ? 0 : plan[column]; }

Site read_site(const amr::app::RunFile& file, const Settings& settings);

}  // namespace les
