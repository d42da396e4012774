#include "ocean/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "views.amr.hpp"

namespace ocean {

// Land is NaN in these fields, which no interpolation may spread.
Diagnostics::Diagnostics(const Settings& settings, Model& model)
    : temperature(model.basin.mesh, "temperature", {.transfer = amr::Transfer::constant}),
      salinity(temperature, "salinity"),
      settings_(&settings),
      model_(&model),
      warmth_(model.basin.mesh.surface(), "surface_temperature", {.transfer = amr::Transfer::constant}),
      vorticity_(warmth_, "vorticity"),
      height_(warmth_, "elevation"),
      swirl_(warmth_, "swirl") {}

void Diagnostics::skim_surface() {
  skim(0, model_->water, model_->velocity[0], model_->velocity[1], model_->elevation, model_->basin.chart, warmth_,
       vorticity_, height_, swirl_, settings_->planet.metres);
}

void Diagnostics::mark_blocks() {
  skim_surface();
  follow_eddies(swirl_, settings_->refinement.tolerance.value_or(HUGE_VAL), settings_->refinement.box);
}

std::array<double, 4> Diagnostics::refresh() {
  skim_surface();
  unpack(model_->water, temperature, salinity);
  return contents(model_->water, model_->velocity[0], model_->velocity[1], settings_->planet.metres);
}

amr::PictureOptions Diagnostics::picture(const char* title, const char* unit) const {
  const bool is_sphere = settings_->planet.radians > 0;
  return {.nan_colour = {150, 130, 100},
          .title = title,
          .time_unit = "s",
          .length_unit = is_sphere ? "" : "m",
          .value_unit = unit,
          .first_axis_name = is_sphere ? "longitude" : "",
          .second_axis_name = is_sphere ? "latitude" : ""};
}

std::vector<amr::app::View> Diagnostics::views() const {
  amr::PictureOptions eddies = picture("Relative vorticity of the top layer", "1/s");
  // The thin layer at a no-slip coast would take up all the colours.
  if (const std::optional<double> tolerance = settings_->refinement.tolerance) {
    const double width = model_->basin.mesh.spacing(1, settings_->mesh.levels - 1) * settings_->planet.metres;
    eddies.range = {-*tolerance / width, *tolerance / width};
  }
  return {{warmth_, picture("Temperature of the top layer", "°C")},
          {height_, picture("Elevation of the surface", "m")},
          {vorticity_, eddies}};
}

std::vector<amr::NetcdfVariable> Diagnostics::variables() const {
  return {{temperature, "degC", "sea_water_potential_temperature"},
          {salinity, "1e-3", "sea_water_salinity"},
          {model_->velocity[0], "m s-1", "sea_water_x_velocity"},
          {model_->velocity[1], "m s-1", "sea_water_y_velocity"},
          {height_, "m", "sea_surface_height_above_geoid"},
          {model_->transport[1], "m2 s-1", "",
           "northward transport of the whole column, times the cosine of the latitude"}};
}

void Diagnostics::draw_section(const std::filesystem::path& file, const amr::app::Output& output, double time) const {
  const amr::Mesh<3>& mesh = model_->basin.mesh;
  const double middle =
      ((mesh.options().lower[1] + mesh.options().upper[1]) / 2) + (mesh.spacing(1, mesh.options().levels - 1) / 2);
  amr::PictureOptions options = picture("Temperature across the middle of the basin", "°C");
  options.second_axis_name.clear();
  options.pixels = output.pixels;
  options.time = time;
  options.overwrite = output.overwrite;
  amr::write_png(file, amr::slice(temperature, 1, middle, mesh.options().levels - 1), options);
}

/// The greatest magnitude of the stream function, which is the northward transport between the western side and a
/// point.
double Diagnostics::greatest_transport() const {
  const amr::Mesh<3>& mesh = model_->basin.mesh;
  const int finest = mesh.options().levels - 1;
  const std::vector<double> northward = model_->transport[1].to_array(finest);
  double greatest = 0;
  double sum = 0;
  for (std::size_t face = 0; face < northward.size(); ++face) {
    sum = northward[face] + (face % mesh.cells(finest)[0] == 0 ? 0 : sum);
    greatest = std::max(greatest, std::abs(sum));
  }
  return greatest * mesh.spacing(0, finest) * settings_->planet.metres;
}

void Diagnostics::check_first_state(const amr::app::RunFile& file) {
  const std::array<double, 4> sums = refresh();
  if (std::isnan(sums[ocean::temperature] + sums[ocean::salinity]))
    file.reject({"initial.file"},
                "'initial.file' has no value at the surface of some column that holds water. Extend its values over "
                "its land, for example with cdo setmisstonn");
  const auto [highest, minus_lowest, speed] = extremes(model_->water, model_->velocity[0], model_->velocity[1]);
  const double salt = sums[ocean::salinity] / sums[thickness];
  if (highest > 100 || minus_lowest > 5 || salt < 0 || salt > 100)
    file.reject({"initial.file"},
                fmt::format("'initial.file' has temperatures from {:.4g} to {:.4g} and a mean salinity of {:.4g}. They "
                            "must be in degrees Celsius and g/kg, and its missing values must be marked",
                            -minus_lowest, highest, salt));
}

void Diagnostics::print_figures(const std::array<double, 4>& first) {
  const std::array<double, 4> last = refresh();
  const auto [highest, minus_lowest, speed] = extremes(model_->water, model_->velocity[0], model_->velocity[1]);
  amr::app::print_figure("transport in Sv", greatest_transport() / 1e6);
  amr::app::print_figure("greatest speed", speed);
  amr::app::print_figure("lowest temperature", -minus_lowest);
  amr::app::print_figure("highest temperature", highest);
  amr::app::print_figure("volume drift", (last[thickness] / first[thickness]) - 1);
  amr::app::print_figure("rise of mean temperature", (last[1] / last[thickness]) - (first[1] / first[thickness]));
  amr::app::print_figure("rise of mean salinity", (last[2] / last[thickness]) - (first[2] / first[thickness]));
}

}  // namespace ocean
