#include "seismic/input/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/lines.hpp"

namespace seismic {
namespace {

using amr::app::Range;

constexpr std::size_t most_sources = 100000;
constexpr Range moments{0, 1e28};
constexpr Range components{-1e28, 1e28};
constexpr Range magnitudes{-10, 10};
constexpr Range angles{-360, 360};
constexpr Range starts{0, 1e12};
constexpr Range durations{1e-12, 1e12};
constexpr std::array tensor_columns{"xx", "yy", "zz", "yz", "xz", "xy"};

/// A moment of 1 gives a Green's function. No earthquake has had 3e23.
std::string unit_meant(double moment) {
  if (moment > 1 && moment <= 10)
    return fmt::format("N m. A magnitude of {} is a moment of {:.3g}", moment, moment_of_magnitude(moment));
  return moment > 1e24 && moment <= 1e28 ? "N m, not dyne cm: divide by 1e7" : "";
}

Tensor scaled(Tensor tensor, double factor) {
  for (double& part : tensor) part *= factor;
  return tensor;
}

class SourceReader {
 public:
  SourceReader(const amr::app::RunFile& file, const Settings& settings)
      : file_(&file), settings_(&settings), azimuth_(settings.geography ? settings.geography->azimuth() : 0) {}

  SourceList read() {
    for (const std::string& table : file_->tables("source")) {
      table_ = table;
      if (!file_->has(key("file"))) {
        read_table();
        continue;
      }
      file_->reject_idle({key("position"), key("longitude"), key("latitude"), key("depth"), key("moment"),
                          key("magnitude"), key("strike"), key("dip"), key("rake"), key("tensor"), key("force")},
                         key("file"));
      const std::filesystem::path path = file_->path(key("file"));
      if (!file_->has(key("format")) ||
          file_->choice(key("format"), {"csv", "xym0dc", "xym0ij", "xymwdc", "xymwij", "xydsdc", "xyforce", "llm0dc",
                                        "llm0ij", "llmwdc", "llmwij", "lldsdc", "llforce", "psmeca"}) == 0) {
        read_csv(path);
        continue;
      }
      file_->reject_idle({key("start"), key("duration")}, key("file"));
      for (Row& row : read_rows(path, "the sources", most_sources)) read_row(row, file_->text(key("format")));
    }
    if (shallow_ && list_.all.size() == shallow_count_)
      shallow_->reject(
          "the depth must be in metres, and seems to be in km, since no source is a quarter of a cell deep. "
          "If you mean it, give z in place of the depth");
    return std::move(list_);
  }

 private:
  [[nodiscard]] std::string key(const char* member) const { return table_ + member; }

  Earthquake begin(const Wish& wish) {
    if (list_.all.size() == most_sources) wish.origin.reject(fmt::format("the limit is {} sources", most_sources));
    const auto [position, is_in_water] = locate(wish, *settings_, fmt::format("source {}", list_.all.size() + 1));
    if (const double h = settings_->grid.spacing;
        wish.below > 0 && wish.below < std::min(h / 4, 700.0) && !is_in_water) {
      shallow_ = wish.origin;
      ++shallow_count_;
    }

    return {.position = position,
            .time_function = static_cast<TimeFunction>(file_->choice(
                key("time_function"), {"kupper", "triangle", "gaussian", "boxcar", "cosine", "herrmann", "texp"})),
            .is_in_water = is_in_water};
  }

  void add(const Earthquake& source, const Origin& place, const Origin& duration) {
    const Tensor& m = source.moment;
    if (source.is_in_water && source.position[2] == 0 && source.impulse[2] == 0)
      place.reject(
          "this source moves nothing in the very surface of the sea, where the pressure is 0. Give it a depth");
    if (source.is_in_water &&
        std::hypot(m[0] - m[1], m[0] - m[2], std::hypot(m[3], m[4], m[5])) > 1e-6 * scalar_moment(m))
      place.reject(
          fmt::format("source {} lies in the sea, which bears no shear. It must be a force, or a tensor with "
                      "xx = yy = zz and nothing else",
                      list_.all.size() + 1));
    if (source.duration < least_duration_) list_.briefest = duration;
    least_duration_ = std::min(least_duration_, source.duration);
    list_.all.push_back(source);
  }

  static void set_peak_force(Earthquake& source, const std::array<double, 3>& force) {
    for (int axis = 0; axis < 3; ++axis) source.impulse[axis] = force[axis] / source.peak_rate();
  }

  void read_table() {
    const Wish wish = wish_in(*file_, table_, *settings_);
    Earthquake source = begin(wish);
    source.start = file_->real(key("start"), starts);
    source.duration = file_->real(key("duration"), durations);
    if (file_->has(key("force"))) {
      file_->reject_idle({key("tensor"), key("moment"), key("magnitude"), key("strike"), key("dip"), key("rake")},
                         key("force"));
      const std::vector<double> force = file_->numbers(key("force"), {"x", "y", "z"}, components);
      set_peak_force(source, {force[0], force[1], force[2]});
    } else if (file_->has(key("tensor"))) {
      file_->reject_idle({key("moment"), key("magnitude"), key("strike"), key("dip"), key("rake")}, key("tensor"));
      const std::vector<double> m = file_->numbers(key("tensor"), {"xx", "yy", "zz", "xy", "xz", "yz"}, components);
      source.moment = {m[0], m[1], m[2], m[5], m[4], m[3]};
      if (const double moment = scalar_moment(source.moment); moment > 10 && !unit_meant(moment).empty())
        file_->reject_unit(key("tensor"), unit_meant(moment));
    } else {
      const double moment = read_moment();
      source.moment = double_couple(moment, file_->real(key("strike"), angles) - azimuth_,
                                    file_->real(key("dip"), {0, 90}), file_->real(key("rake"), angles));
    }
    add(source, wish.origin, Origin(*file_, key("duration")));
  }

  [[nodiscard]] double read_moment() const {
    if (file_->has(key("magnitude"))) {
      file_->reject_idle({key("moment")}, key("magnitude"));
      return moment_of_magnitude(file_->real(key("magnitude"), magnitudes));
    }
    if (const std::string meant = unit_meant(file_->real(key("moment"), {-1e300, 1e300})); !meant.empty())
      file_->reject_unit(key("moment"), meant);
    return file_->real(key("moment"), moments);
  }

  void read_csv(const std::filesystem::path& path) {
    const formats::Csv csv(
        formats::read_whole(path, "the sources"), path.string(),
        {"x",     "y",        "z",      "longitude", "latitude", "lon", "lat",  "elevation", "depth",        "place",
         "start", "duration", "moment", "magnitude", "strike",   "dip", "rake", "xx",        "yy",           "zz",
         "xy",    "xz",       "yz",     "fx",        "fy",       "fz",  "id",   "time",      "time_function"});
    for (const char* column : {"time", "time_function"})
      if (csv.has(column))
        csv.fail(0, fmt::format("the column '{}' is not read. Give the column 'start' in seconds, and the key "
                                "'time_function'",
                                column));
    if (int{csv.has("fx")} + int{csv.has("xx")} + int{csv.has("strike") || csv.has("moment") || csv.has("magnitude")} >
        1)
      csv.fail(0, "the columns must give only one of a force, a tensor, and a moment with its angles");
    for (const char* column : {"start", "duration"})
      if (csv.has(column)) file_->reject_idle({key(column)}, key("file"));
    for (std::size_t row = 0; row < csv.rows(); ++row) {
      const Wish wish = placed(wish_in(csv, row, *settings_), *file_, table_);
      Earthquake source = begin(wish);
      const auto time = [&](const char* name, Range range) {
        return !csv.has(name) && file_->has(key(name)) ? file_->real(key(name), range)
                                                       : csv.number(row, name, range, "s");
      };
      source.start = time("start", starts);
      source.duration = time("duration", durations);
      if (csv.has("fx") || csv.has("fy") || csv.has("fz")) {
        const auto part = [&](const char* name) { return csv.number(row, name, components, "N"); };
        set_peak_force(source, {part("fx"), part("fy"), part("fz")});
      } else if (csv.has("xx")) {
        for (int at = 0; at < 6; ++at) source.moment[at] = csv.number(row, tensor_columns[at], components, "N m");
      } else {
        const double moment = csv.either("moment", "magnitude") == "moment"
                                  ? csv.number(row, "moment", moments, "N m")
                                  : moment_of_magnitude(csv.number(row, "magnitude", magnitudes, ""));
        if (csv.has("moment") && !unit_meant(moment).empty() && (moment > 10 || csv.rows() == 1))
          csv.fail(row, "'moment' must be in " + unit_meant(moment));
        source.moment =
            double_couple(moment, csv.number(row, "strike", angles, "degrees") - azimuth_,
                          csv.number(row, "dip", {0, 90}, "degrees"), csv.number(row, "rake", angles, "degrees"));
      }
      add(source, wish.origin, wish.origin);
    }
  }

  /// One of OpenSWPC's formats, with its own conventions.
  void read_row(Row& row, std::string_view format) {
    const Wish wish = placed(wish_in(row, !format.starts_with("xy"), *settings_), *file_, table_);
    Earthquake source = begin(wish);
    if (format == "psmeca") {
      // Up, south and east, in dyne cm. The duration is twice the Global CMT project's half duration.
      Tensor& m = source.moment;
      for (const int at : {2, 0, 1, 4, 3, 5})
        m[at] = (at == 3 || at == 5 ? -1 : 1) * row.number("the tensor", components);
      m = scaled(turned(m, azimuth_), std::pow(10, row.number("the exponent", {0, 31}) - 7));
      source.duration = 2.1e-8 * std::cbrt(1e7 * scalar_moment(m));
      return add(source, wish.origin, wish.origin);
    }
    source.start = row.number("the start", starts);
    source.duration = row.number("the duration", durations);
    if (format.ends_with("force")) {
      for (double& part : source.impulse) part = row.number("the force", components);
      return add(source, wish.origin, wish.origin);
    }
    const std::string_view size = format.substr(2, 2);
    double moment = size == "mw" ? std::pow(10, (1.5 * row.number("the magnitude", magnitudes)) + 9.05)
                                 : row.number(size == "m0" ? "the moment" : "the slip", moments);
    if (size == "m0" && !unit_meant(moment).empty() && (moment > 10 || format.ends_with("dc")))
      row.fail("the moment must be in " + unit_meant(moment));
    if (size == "ds") moment *= row.number("the area", moments) * rigidity_at(source.position);
    if (format.ends_with("ij")) {
      for (double& part : source.moment) part = moment * row.number("the tensor", components);
    } else {
      const double strike = row.number("the strike", angles) - azimuth_;
      const double dip = row.number("the dip", {-90, 90});
      source.moment = double_couple(moment, strike, dip, row.number("the rake", angles));
      if (row.has_more() && formats::to_number(row.word("the rest")))
        row.fail(fmt::format("this row has more numbers than the format '{}' takes", format));
    }
    add(source, wish.origin, wish.origin);
  }

  [[nodiscard]] double rigidity_at(const Place& at) const {
    const Stiffness s = settings_->earth.model().laminate(at, 0, 1e-3 * settings_->grid.spacing).s;
    return (s.relaxed + s.unrelaxed) / 2;
  }

  const amr::app::RunFile* file_;
  const Settings* settings_;
  double azimuth_;
  std::string table_;
  SourceList list_;
  double least_duration_ = HUGE_VAL;
  std::optional<Origin> shallow_;  ///< of a source whose depth could be in km
  std::size_t shallow_count_ = 0;
};

}  // namespace

SourceList read_sources(const amr::app::RunFile& file, const Settings& settings) {
  return SourceReader(file, settings).read();
}

}  // namespace seismic
