#include "seismic/seismograms.hpp"

#include <fmt/core.h>

#include <amr/files.hpp>

#include "seismic/plot.hpp"
#include "seismic/sac.hpp"

namespace seismic {
namespace {

constexpr const char* table_file = "velocity.csv";
constexpr const char* plot_file = "seismograms.svg";

/// A byte that means something in a path is written as in a URL.
std::string sac_file(const Station& station, int axis) {
  std::string name;
  for (const unsigned char letter : station.name)
    if (letter < ' ' || letter == '/' || letter == '\\' || letter == '%' || (name.empty() && letter == '.'))
      name += fmt::format("%{:02X}", letter);
    else
      name += static_cast<char>(letter);
  return fmt::format("{}.V{}.sac", name, "xyz"[axis]);
}

void write_table(const Seismograms& seismograms, const amr::Mesh<3>& mesh, const amr::app::Output& output) {
  std::vector<std::string> columns{"time"};
  for (const Station& station : seismograms.stations)
    for (const char* part : {"_vx", "_vy", "_vz"}) columns.push_back(station.name + part);
  amr::CsvLog table(mesh, output.folder / table_file, columns, {output.overwrite});
  for (std::size_t number = 0; number < seismograms.rows(); ++number) {
    std::vector row{static_cast<double>(number) * seismograms.interval};
    for (std::size_t station = 0; station < seismograms.stations.size(); ++station)
      for (int axis = 0; axis < 3; ++axis) row.push_back(seismograms.at(number, station, axis));
    table.write(row);
  }
}

}  // namespace

std::vector<double> Seismograms::trace(std::size_t station, int axis) const {
  std::vector<double> samples(rows());
  for (std::size_t row = 0; row < samples.size(); ++row) samples[row] = at(row, station, axis);
  return samples;
}

std::vector<std::string> files_of(const Seismograms& seismograms) {
  std::vector<std::string> files{table_file, plot_file};
  for (const Station& station : seismograms.stations)
    for (int axis = 0; axis < 3; ++axis) files.push_back(sac_file(station, axis));
  return files;
}

void write_files(const Seismograms& seismograms, const amr::Mesh<3>& mesh, const amr::app::Output& output) {
  if (seismograms.rows() == 0) return;
  write_table(seismograms, mesh, output);
  const std::vector<std::string> names = sac_names(seismograms.stations);
  for (std::size_t number = 0; const Station& station : seismograms.stations) {
    for (int axis = 0; axis < 3; ++axis)
      amr::write_file(mesh, output.folder / sac_file(station, axis),
                      as_sac(station, names[number], axis, seismograms.interval, seismograms.trace(number, axis)),
                      {output.overwrite});
    ++number;
  }
  amr::write_file(mesh, output.folder / plot_file, as_svg(seismograms), {output.overwrite});
}

}  // namespace seismic
