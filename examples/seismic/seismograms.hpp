// What the stations have recorded, and its files.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <amr/app.hpp>
#include <amr/mesh.hpp>

#include "seismic/settings.hpp"

namespace seismic {

struct Seismograms {
  std::vector<Station> stations;
  double interval;
  std::vector<double> values{};  ///< in m/s with z down: by time, then axis, then station

  [[nodiscard]] std::size_t rows() const { return stations.empty() ? 0 : values.size() / (3 * stations.size()); }
  [[nodiscard]] double at(std::size_t row, std::size_t station, int axis) const {
    return values[(((3 * row) + axis) * stations.size()) + station];
  }
  [[nodiscard]] std::vector<double> trace(std::size_t station, int axis) const;
};

/// Within the output folder.
std::vector<std::string> files_of(const Seismograms& seismograms);
void write_files(const Seismograms& seismograms, const amr::Mesh<3>& mesh, const amr::app::Output& output);

}  // namespace seismic
