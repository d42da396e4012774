// Sources and stations above the centre of the top cell, where the grid has no values to interpolate.
#pragma once

#include <array>
#include <span>
#include <vector>

#include <amr/mesh.hpp>

#include "seismic/settings.hpp"

namespace seismic {

/// The sources as the grid takes them. One that lies above the centre of the top cell becomes two.
std::vector<Earthquake> sources_on_grid(const Settings& settings, const amr::Mesh<3>& mesh);

/// The positions at which the velocity is recorded: the stations, and then four around each that lies so high.
class Receivers {
 public:
  Receivers(const Settings& settings, const amr::Mesh<3>& mesh);

  [[nodiscard]] const std::vector<std::array<double, 3>>& positions() const { return positions_; }
  /// Takes rows of vx, vy and vz in turn at those positions, and adds the same for the stations to `values`.
  void append(std::span<const double> rows, std::vector<double>& values) const;

 private:
  std::vector<std::array<double, 3>> positions_;
  std::vector<double> heights_;  ///< of each station over the top cell's centre, in cells, and 0 below it
};

}  // namespace seismic
