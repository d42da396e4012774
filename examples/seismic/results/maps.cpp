#include "seismic/results/maps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace seismic {
namespace {

constexpr const char* ground_file = "ground.png";
constexpr const char* series_file = "surface.nc";
constexpr const char* peak_file = "peak_velocity.nc";

amr::MeshOptions<2> plan_of(const Settings& settings, const Box& box, int level) {
  const Place lower = box.bounds(box.first).lower;
  const Place upper = box.bounds(box.end).lower;
  const auto blocks = [&](int axis) {
    return static_cast<int>(std::lround((upper[axis] - lower[axis]) / settings.grid.edge()));
  };
  return {.blocks = {blocks(1), blocks(0)},
          .block_cells = settings.grid.block_cells << level,
          .lower = {lower[1], lower[0]},
          .upper = {upper[1], upper[0]},
          .device = amr::Device::cpu};
}

/// The finest that has at most 2^18 columns.
int drawn_level(const Grid& grid) {
  int level = grid.levels - 1;
  while (level > 0 && std::ldexp(1.0 * grid.cells[0] * grid.cells[1], 2 * level) > 1 << 18) --level;
  return level;
}

amr::NetcdfOptions netcdf_options(const Settings& settings, std::string title, bool overwrite) {
  const auto day = std::chrono::floor<std::chrono::days>(settings.origin);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss time(settings.origin - day);
  return {.title = std::move(title),
          .time_units = fmt::format("seconds since {:04}-{:02}-{:02} {:02}:{:02}:{:02}.{:03}", int{date.year()},
                                    unsigned{date.month()}, unsigned{date.day()}, time.hours().count(),
                                    time.minutes().count(), time.seconds().count(), time.subseconds().count()),
          .overwrite = overwrite};
}

std::vector<double> of_each(const std::vector<Place>& places, const auto& value) {
  std::vector<double> values(places.size());
  std::ranges::transform(places, values.begin(), value);
  return values;
}

double elevation_of(const Place& place) { return 0 - place[2]; }

}  // namespace

Columns::Columns(const Settings& settings, const Box& box, int level) : mesh(plan_of(settings, box, level)) {
  const double h = mesh.spacing(0, 0);
  for (int north = 0; north < mesh.cells(0)[1]; ++north)
    for (int east = 0; east < mesh.cells(0)[0]; ++east) {
      const double x = mesh.options().lower[1] + ((north + 0.5) * h);
      const double y = mesh.options().lower[0] + ((east + 0.5) * h);
      places.push_back({x, y, settings.earth.ground_at(x, y)});
    }
}

template <class T>
Maps<T>::Maps(const Settings& settings, const Box& box, Wavefield<T>& waves, const amr::app::Output& output)
    : settings_(&settings), waves_(&waves), fine_(settings, box, drawn_level(settings.grid)) {
  if (settings.map_every == 0) return;
  coarse_.emplace(settings, box, 0);
  std::vector<Station> stations;
  for (const Place& place : coarse_->places) stations.push_back({"", place});
  receivers_.emplace(settings, box, waves.mesh(), stations);
  for (const char* name : {"vx", "vy", "vz"}) motion_.emplace_back(coarse_->mesh, name);
  series_.emplace(coarse_->mesh, output.folder / series_file,
                  netcdf_options(settings, "The velocity of the ground", output.overwrite));
}

/// North is upwards. Only a lone source is labelled, and a fault shows the point at which it starts.
template <class T>
amr::PictureOptions Maps<T>::picture(std::string title, std::string unit) const {
  constexpr std::size_t most_marks = 64;
  const bool is_slice = !settings_->earth.has_ground();
  const auto on_map = [&](const Place& at) { return is_slice ? std::array{at[0], at[1]} : std::array{at[1], at[0]}; };
  std::vector<amr::Mark> marks;
  const std::vector<Earthquake>& sources = settings_->sources;
  if (sources.size() == 1 || sources.size() > most_marks)
    marks.push_back(
        {on_map(std::ranges::min(sources, {}, &Earthquake::start).position), "epicentre", amr::Mark::Symbol::star});
  else
    for (const Earthquake& source : sources) marks.push_back({on_map(source.position), "", amr::Mark::Symbol::star});
  for (const Station& station : settings_->stations)
    marks.push_back({on_map(station.position), settings_->stations.size() <= most_marks ? station.name : ""});
  const bool is_turned = settings_->geography && settings_->geography->azimuth() != 0;
  const std::array names{is_turned ? "x" : "x, north", is_turned ? "y" : "y, east"};
  return {.outline_blocks = is_slice,
          .transposed = is_slice,
          .title = std::move(title),
          .time_unit = "s",
          .length_unit = "m",
          .value_unit = std::move(unit),
          .marks = std::move(marks),
          .first_axis_name = names[is_slice ? 0 : 1],
          .second_axis_name = names[is_slice ? 1 : 0]};
}

template <class T>
amr::Slice Maps<T>::at_ground(const Field<T>& field) const {
  return amr::slice(fine_.field(field.name(), field.at(fine_.places)));
}

template <class T>
void Maps<T>::add_to(amr::app::Subject& subject) {
  const Field<T>& vz = waves_->velocity()[2];
  subject.views.emplace_back(vz, picture("Downward velocity of the ground", "m/s"));
  subject.height = 0;
  subject.files.emplace_back(picture_file);
  if (settings_->earth.has_ground()) {
    subject.views.back().drawn_from([this, &vz] { return at_ground(vz); });
    subject.files.emplace_back(ground_file);
  }
  if (!series_) return;
  subject.files.insert(subject.files.end(), {series_file, peak_file});
  subject.state.emplace_back("maps", *series_);
}

template <class T>
void Maps<T>::record(std::int64_t step) {
  if (!series_ || step % settings_->map_every != 0) return;
  std::vector<double> values;
  receivers_->record(waves_->velocity(), nullptr);
  receivers_->take(values);
  const auto count = std::ssize(coarse_->places);
  for (int axis = 0; axis < 3; ++axis)
    motion_[axis].from_array(std::vector<float>(values.begin() + (axis * count), values.begin() + ((axis + 1) * count)),
                             0);
  series_->write(
      settings_->schedule.time_after(step),
      {{.field = motion_[0], .units = "m s-1", .long_name = "velocity along the run's x, which is this file's y"},
       {.field = motion_[1], .units = "m s-1", .long_name = "velocity along the run's y, which is this file's x"},
       {.field = motion_[2], .units = "m s-1", .long_name = "downward velocity"}});
}

template <class T>
double Maps<T>::write_peak(const amr::app::Output& output) {
  const auto draw = [&](const char* file, const amr::Slice& slice, amr::PictureOptions options) {
    options.pixels = output.pixels;
    options.overwrite = output.overwrite;
    amr::write_png(output.folder / file, slice, options);
  };
  const bool has_ground = settings_->earth.has_ground();
  const amr::Slice peak = has_ground ? at_ground(waves_->peak()) : amr::slice(waves_->peak(), 2, 0);
  amr::PictureOptions options = picture("Peak ground velocity", "m/s");
  options.time = settings_->schedule.end;
  draw(picture_file, peak, options);
  if (has_ground)
    draw(ground_file, amr::slice(fine_.field("elevation", of_each(fine_.places, elevation_of))),
         picture("The ground and the sea floor", "m"));
  if (series_) write_peak_grid(output);
  return std::ranges::max(peak.values);
}

template <class T>
void Maps<T>::write_peak_grid(const amr::app::Output& output) const {
  const auto peak = fine_.field("peak_velocity", waves_->peak().at(fine_.places));
  const auto elevation = fine_.field("elevation", of_each(fine_.places, elevation_of));
  amr::Field<double, 2> longitude(fine_.mesh, "longitude");
  amr::Field<double, 2> latitude(fine_.mesh, "latitude");
  std::vector<amr::NetcdfVariable> variables{{.field = peak, .units = "m s-1", .long_name = "peak ground velocity"},
                                             {.field = elevation, .units = "m", .standard_name = "surface_altitude"}};
  if (const auto& geography = settings_->geography) {
    longitude.from_array(
        of_each(fine_.places, [&](const Place& at) { return geography->to_degrees(at[0], at[1]).longitude; }), 0);
    latitude.from_array(
        of_each(fine_.places, [&](const Place& at) { return geography->to_degrees(at[0], at[1]).latitude; }), 0);
    variables.push_back({.field = longitude, .units = "degrees_east", .standard_name = "longitude"});
    variables.push_back({.field = latitude, .units = "degrees_north", .standard_name = "latitude"});
  }
  amr::NetcdfSeries(fine_.mesh, output.folder / peak_file,
                    netcdf_options(*settings_, "Peak ground velocity", output.overwrite))
      .write(settings_->schedule.end, variables);
}

template class Maps<float>;
template class Maps<double>;

}  // namespace seismic
