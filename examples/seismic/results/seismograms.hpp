// What the stations have recorded, and its files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <amr/app.hpp>
#include <amr/mesh.hpp>

#include "seismic/settings.hpp"

namespace seismic {

enum class Motion : std::uint8_t { displacement, velocity, acceleration };

struct Seismograms {
  std::vector<Station> stations;
  double interval;
  Motion motion = Motion::velocity;
  std::vector<double> values{};  ///< in SI units with z down: by time, then axis, then station

  [[nodiscard]] std::size_t rows() const { return stations.empty() ? 0 : values.size() / (3 * stations.size()); }
  [[nodiscard]] double at(std::size_t row, std::size_t station, int axis) const {
    return values[(((3 * row) + axis) * stations.size()) + station];
  }
  [[nodiscard]] std::vector<double> trace(std::size_t station, int axis) const;
};

/// How many steps apart the velocity must be recorded. Its integral and its derivative need every step.
int steps_between_samples(const Settings& settings);

/// Within the output folder.
std::vector<std::string> files_of(const Settings& settings);
void write_files(const Settings& settings, const Seismograms& recorded, const amr::Mesh<3>& mesh,
                 const amr::app::Output& output);

}  // namespace seismic
