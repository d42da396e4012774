#include "les/radiation/rrtm.hpp"

#include <fmt/format.h>

#include <array>
#include <stdexcept>
#include <string_view>

#include "les/kernels/air.hpp"

// It is in rrtm.f90. The problem is 128 letters, which are blank if there is none.
extern "C" void les_long_wave(const char* table, int table_length, int layers, const double* pressure,
                              const double* temperature, const double* water, const double* cloud_depth,
                              const les::Gases* gases, les::LongWaves* fluxes, char* problem);

namespace les {

const bool has_rrtm = true;

LongWaves rrtm_long_wave(const AirColumn& column, const Gases& gases) {
  constexpr std::string_view table = LES_RRTMGP_TABLE;
  constexpr double diffusivity_factor = 1.66;
  std::vector<double> water;
  std::vector<double> cloud_depth;
  for (std::size_t layer = 0; layer < column.vapour.size(); ++layer) {
    water.push_back(column.vapour[layer] / vapour_over_air);
    cloud_depth.push_back(cloud_absorption / diffusivity_factor * column.cloud[layer] * column.mass(layer));
  }
  LongWaves fluxes{};
  std::array<char, 128> letters{};
  les_long_wave(table.data(), static_cast<int>(table.size()), static_cast<int>(water.size()), column.pressure.data(),
                column.temperature.data(), water.data(), cloud_depth.data(), &gases, &fluxes, letters.data());
  if (const std::string_view problem(letters.data(), letters.size()); problem[0] != ' ')
    throw std::runtime_error(fmt::format("RTE-RRTMGP, with the table '{}': {}", table,
                                         problem.substr(0, problem.find_last_not_of(' ') + 1)));
  return fluxes;
}

}  // namespace les
