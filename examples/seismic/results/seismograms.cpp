#include "seismic/results/seismograms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <amr/files.hpp>

#include "seismic/results/plot.hpp"
#include "seismic/results/sac.hpp"

namespace seismic {
namespace {

constexpr std::array table_files{"displacement.csv", "velocity.csv", "acceleration.csv"};
constexpr const char* plot_file = "seismograms.svg";

/// A byte that means something in a path is written as in a URL.
std::string sac_file(const Station& station, Motion motion, int axis) {
  std::string name;
  for (const unsigned char letter : station.name)
    if (letter < ' ' || letter == '/' || letter == '\\' || letter == '%' || (name.empty() && letter == '.'))
      name += fmt::format("%{:02X}", letter);
    else
      name += static_cast<char>(letter);
  return fmt::format("{}.{}{}.sac", name, "UVA"[static_cast<int>(motion)], "xyz"[axis]);
}

void write_table(const Seismograms& seismograms, const amr::Mesh<3>& mesh, const amr::app::Output& output) {
  const auto motion = static_cast<int>(seismograms.motion);
  std::vector<std::string> columns{"time"};
  for (const Station& station : seismograms.stations)
    for (const char axis : {'x', 'y', 'z'})
      columns.push_back(fmt::format("{}_{}{}", station.name, "uva"[motion], axis));
  amr::CsvLog table(mesh, output.folder / table_files[motion], columns, {output.overwrite});
  for (std::size_t number = 0; number < seismograms.rows(); ++number) {
    std::vector row{static_cast<double>(number) * seismograms.interval};
    for (std::size_t station = 0; station < seismograms.stations.size(); ++station)
      for (int axis = 0; axis < 3; ++axis) row.push_back(seismograms.at(number, station, axis));
    table.write(row);
  }
}

std::vector<Motion> motions_of(const Settings& settings) {
  std::vector motions{Motion::velocity};
  if (settings.writes_displacement) motions.push_back(Motion::displacement);
  if (settings.writes_acceleration) motions.push_back(Motion::acceleration);
  return motions;
}

/// In every `stride`th row, by the trapezoidal rule or by centred differences, which have the order of the time steps.
Seismograms derived(const Seismograms& recorded, Motion motion, std::size_t stride, double interval) {
  Seismograms made{recorded.stations, interval, motion};
  const std::size_t width = 3 * recorded.stations.size();
  const std::size_t last = recorded.rows() - 1;
  std::vector<double> integrals(width);
  for (std::size_t row = 0; row <= last; ++row)
    for (std::size_t column = 0; column < width; ++column) {
      const auto back = [&](std::ptrdiff_t rows) {
        return recorded.values[(std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(row) - rows, 0) * width) + column];
      };
      if (row > 0) integrals[column] += recorded.interval * (back(1) + back(0)) / 2;
      if (row % stride != 0) continue;
      const double change = row < last ? back(-1) - back(1) : (3 * back(0)) - (4 * back(1)) + back(2);
      made.values.push_back(
          std::array{integrals[column], back(0), change / (2 * recorded.interval)}[static_cast<int>(motion)]);
    }
  return made;
}

}  // namespace

std::vector<double> Seismograms::trace(std::size_t station, int axis) const {
  std::vector<double> samples(rows());
  for (std::size_t row = 0; row < samples.size(); ++row) samples[row] = at(row, station, axis);
  return samples;
}

int steps_between_samples(const Settings& settings) {
  return motions_of(settings).size() > 1 ? 1 : settings.record_every;
}

std::vector<std::string> files_of(const Settings& settings) {
  std::vector<std::string> files{plot_file};
  for (const Motion motion : motions_of(settings)) {
    files.emplace_back(table_files[static_cast<int>(motion)]);
    for (const Station& station : settings.stations)
      for (int axis = 0; axis < 3; ++axis) files.push_back(sac_file(station, motion, axis));
  }
  return files;
}

void write_files(const Settings& settings, const Seismograms& recorded, const amr::Mesh<3>& mesh,
                 const amr::app::Output& output) {
  if (recorded.rows() == 0) return;
  const SacWriter sac(settings);
  for (const Motion motion : motions_of(settings)) {
    const Seismograms seismograms = derived(recorded, motion, settings.record_every / steps_between_samples(settings),
                                            settings.record_every * settings.schedule.dt);
    write_table(seismograms, mesh, output);
    for (std::size_t station = 0; station < settings.stations.size(); ++station)
      for (int axis = 0; axis < 3; ++axis)
        amr::write_file(mesh, output.folder / sac_file(settings.stations[station], motion, axis),
                        sac.bytes(seismograms, station, axis), {output.overwrite});
    if (motion == Motion::velocity)
      amr::write_file(mesh, output.folder / plot_file, as_svg(seismograms), {output.overwrite});
  }
}

}  // namespace seismic
