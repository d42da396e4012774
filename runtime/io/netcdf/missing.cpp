// Takes the place of the other files in a build without NetCDF.
#include <amr/files/checkpoint.hpp>
#include <amr/files/netcdf.hpp>

#include "fail.hpp"

namespace amr {
namespace {

[[noreturn]] void refuse() { detail::fail("this program was built without NetCDF. See the CMake option AMR_NETCDF"); }

}  // namespace

void detail::read(FieldState& /*field*/, const std::filesystem::path& /*file*/, const std::string& /*variable*/,
                  const ReadOptions& /*options*/) {
  refuse();
}

std::vector<std::string> GriddedVariable::names_in(const std::filesystem::path& /*file*/, int /*axes*/) { refuse(); }
GriddedVariable::GriddedVariable(const std::filesystem::path& /*file*/, const std::string& /*name*/, int /*axes*/) {
  refuse();
}
std::string GriddedVariable::attribute(const std::string& /*name*/) const { refuse(); }
std::vector<double> GriddedVariable::read(const std::array<std::size_t, 3>& /*first*/,
                                          const std::array<std::size_t, 3>& /*count*/) const {
  refuse();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): as it is declared
NetcdfSeries::NetcdfSeries(std::shared_ptr<detail::MeshState> /*mesh*/, const std::filesystem::path& /*file*/,
                           const NetcdfOptions& /*options*/) {
  refuse();
}
void NetcdfSeries::write(double /*time*/, const std::vector<NetcdfVariable>& /*variables*/) { refuse(); }
Kept::Kept(std::string /*name*/, NetcdfSeries& /*series*/) { refuse(); }

}  // namespace amr
