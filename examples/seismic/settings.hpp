// A run file, checked.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <amr/app.hpp>

#include "seismic/earthquake.hpp"
#include "seismic/rock.hpp"

namespace seismic {

struct Grid {
  std::array<int, 3> cells;
  double spacing;
  int absorber;  ///< in cells
  int block_cells;
  int levels;  ///< 1 without a basin
  bool adaptive;

  [[nodiscard]] double finest_spacing() const { return spacing / (1 << (levels - 1)); }
  /// The box within the absorber.
  [[nodiscard]] double lower(int axis) const { return axis == 2 ? 0 : absorber * spacing; }
  [[nodiscard]] double upper(int axis) const { return (cells[axis] - absorber) * spacing; }
};

struct Layer {
  double top;
  Material material;
};

struct Basin {
  Bowl bowl;
  Material material;
};

struct Station {
  std::string name;
  std::array<double, 3> position;
};

/// Of sources or of stations.
template <class Site>
std::vector<std::array<double, 3>> positions_of(const std::vector<Site>& sites) {
  std::vector<std::array<double, 3>> positions(sites.size());
  std::ranges::transform(sites, positions.begin(), &Site::position);
  return positions;
}

struct Settings {
  Grid grid;
  Attenuation attenuation;
  std::vector<Layer> layers{};  ///< those that begin within the box
  std::optional<Basin> basin{};
  std::vector<Earthquake> sources{};
  std::vector<Station> stations{};
  amr::app::Schedule schedule{};
  int record_every = 1;
  bool is_double = false;
  double filter = 0;
  double noise = 0;
  /// Whether the finest blocks take in the sources near them. A restart keeps the mesh of its checkpoint.
  bool refines_sources = true;

  /// Those between two depths, each with its share of the way. The first also stands above the surface.
  [[nodiscard]] std::vector<std::pair<Material, double>> layers_in(double top, double bottom) const;
  /// Of a cell between those depths.
  [[nodiscard]] Laminate mean_rock(double top, double bottom, bool attenuates = true) const;
  /// Of the shortest waves, for which no body relaxes.
  [[nodiscard]] double fastest_speed() const;
  /// Of the sources, or without any the reference frequency.
  [[nodiscard]] double highest_frequency() const;
  /// That at which the shortest wave has six points.
  [[nodiscard]] double trusted_frequency() const;
};

Settings read_settings(const amr::app::RunFile& file);

}  // namespace seismic
