#include "support/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <stdexcept>
#include <string_view>
#include <system_error>

namespace support {
namespace {

namespace fs = std::filesystem;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

/// What stands before "_0012" in a stem, or nothing.
std::string_view series_of(std::string_view stem) {
  const std::size_t last = stem.find_last_not_of("0123456789");
  return last != std::string_view::npos && stem[last] == '_' && stem.size() > last + 4 ? stem.substr(0, last) : "";
}

/// Whether a SAC file is named after a station that has columns in this table.
bool is_station_in(const std::string& table, const fs::path& sac) {
  const std::string station = sac.stem().stem();
  std::string column;
  for (std::size_t at = 0; at < station.size(); ++at) {
    int letter = static_cast<unsigned char>(station[at]);
    if (letter == '%' && at + 2 < station.size()) {
      std::from_chars(&station[at + 1], &station[at + 3], letter, 16);
      at += 2;
    }
    column.append(letter == '"' ? 2 : 1, static_cast<char>(letter));
  }
  const auto follows = [&](const char* start) { return table.find(start + column + "_vx") != std::string::npos; };
  return is_one_of(sac.stem().extension().native(), {".Vx", ".Vy", ".Vz"}) &&
         std::ranges::any_of(std::initializer_list<const char*>{",", ",'", ",\"", ",\"'"}, follows);
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw std::runtime_error(fmt::format("cannot create the output folder '{}': {}", folder.string(), error.message()));
  if (access(folder.c_str(), W_OK) != 0)
    throw std::runtime_error(
        fmt::format("cannot write to '{}': {}", folder.string(), std::generic_category().message(errno)));
  descriptor_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(descriptor_);
  throw std::runtime_error(
      fmt::format("another run is writing to '{}'. Choose another folder with --output", folder.string()));
}

FolderLock::~FolderLock() { close(descriptor_); }

std::vector<fs::path> files_of_earlier_run(const fs::path& folder) {
  if (!fs::exists(folder / "history.csv")) return {};
  const bool was_les = fs::exists(folder / "series.csv");
  const bool was_seismic = fs::exists(folder / "vz_0000.png") || fs::exists(folder / "peak_velocity.png");
  std::string velocities;
  if (was_seismic) std::getline(std::ifstream(folder / "velocity.csv"), velocities, '\0');

  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    const std::string name = file.filename();
    const std::string stem = file.stem();
    if (is_one_of(name, {"checkpoint.h5", "snapshot.hdf.series"}) ||
        (file.extension() == ".hdf" && series_of(stem) == "snapshot") ||
        (file.extension() == ".png" &&
         is_one_of(series_of(stem), {"u", "phi", "density", "pressure", "temperature", "scalar", "vz"})) ||
        (was_les &&
         is_one_of(name, {"series.csv", "forces.csv", "profiles.csv", "heat_flux.csv", "map.csv", "map.png"})) ||
        (was_seismic && is_one_of(name, {"velocity.csv", "seismograms.svg", "peak_velocity.png"})) ||
        (file.extension() == ".sac" && is_station_in(velocities, file)))
      files.push_back(file);
  }
  files.push_back(folder / "history.csv");
  return files;
}

}  // namespace support
