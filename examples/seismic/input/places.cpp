#include "seismic/input/places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "formats/lines.hpp"
#include "seismic/input/material.hpp"

namespace seismic {
namespace {

constexpr amr::app::Range longitudes{-360, 360};
constexpr amr::app::Range latitudes{-90, 90};

std::array<double, 2> on_grid(const Origin& origin, const Settings& settings, Degrees place) {
  if (!settings.geography)
    origin.reject("longitude and latitude need a table [geography] in the run file, which places the box");
  return settings.geography->to_grid(place);
}

Datum datum_called(const Origin& origin, const std::string& name) {
  std::string word = formats::in_lower_case(name);
  std::erase_if(word, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
  if (word == "ground") return Datum::ground;
  if (word == "seafloor") return Datum::sea_floor;
  if (word == "surface") return Datum::surface;
  origin.reject(fmt::format(R"(the place must be "ground", "sea floor" or "surface", not "{:.40}")", name));
}

}  // namespace

void Origin::reject(std::string_view problem) const {
  if (file_ != nullptr) file_->reject({name_, "grid.cells", "grid.spacing", "absorber.cells"}, problem);
  throw std::runtime_error(fmt::format("{}: {}", name_, problem));
}

void check_place(const Origin& origin, const Grid& grid, std::string_view what, int axis, double at) {
  if (at >= grid.lower(axis) && at <= grid.upper(axis)) return;
  const bool is_outside = !(at >= grid.corner[axis] && at <= grid.end(axis));
  const bool seems_km = axis < 2 && 1000 * at >= grid.lower(axis) && 1000 * at <= grid.upper(axis);
  origin.reject(fmt::format("{} lies {}: {} puts it at {} = {:.10g}, which must be from {:.10g} to {:.10g}{}", what,
                            is_outside ? "outside the domain" : "inside the absorbing layer", origin.who(), "xyz"[axis],
                            at, grid.lower(axis), grid.upper(axis), seems_km ? ". It must be in metres, not km" : ""));
}

Spot locate(const Wish& wish, const Settings& settings, std::string_view what) {
  const Earth& earth = settings.earth;
  const auto [x, y] = wish.position;
  for (int axis = 0; axis < 2; ++axis) check_place(wish.origin, settings.grid, what, axis, wish.position[axis]);
  const double ground = earth.ground_at(x, y);
  const bool is_at_sea = earth.sea && ground > 0;
  if (wish.datum == Datum::sea_floor && !is_at_sea)
    wish.origin.reject(
        fmt::format("{} cannot lie on the sea floor, since there is no sea at x = {:.10g}, y = {:.10g}", what, x, y));
  if (wish.datum == Datum::water_at_floor) return {{x, y, ground}, is_at_sea};
  double z =
      wish.depth + wish.below + (wish.datum == Datum::zero || (wish.datum == Datum::surface && is_at_sea) ? 0 : ground);
  if (earth.has_ground() && z < ground) {
    // Maps are interpolated in many ways, so a place that is meant to lie on the ground may miss it.
    const double h = settings.grid.finest_spacing();
    if (is_at_sea && z >= 0 && z < ground - (h / 10)) return {{x, y, z}, true};
    const double highest = is_at_sea ? 0 : earth.ground_in(Bounds{{x, y, z}, {x, y, z}}.grown(h / 2)).least;
    if (z < highest - (h / 2))
      wish.origin.reject(
          fmt::format("{} lies in the air: {} puts it at z = {:.10g}, and the ground there is at z = {:.6g}. "
                      "z counts downwards, and place = \"ground\" puts it on the ground",
                      what, wish.origin.who(), z, ground));
    if (is_at_sea && z < 0 && ground > h / 10) return {{x, y, 0}, true};
    z = ground;
  }
  check_place(wish.origin, settings.grid, what, 2, z);
  return {{x, y, z}, false};
}

Wish wish_in(const amr::app::RunFile& file, const std::string& table, const Settings& settings) {
  const bool in_degrees = file.has(table + "longitude") || file.has(table + "latitude");
  const std::string key = table + (in_degrees ? "longitude" : "position");
  Wish wish{Origin(file, key), {}, 0, Datum::ground};
  if (in_degrees) {
    file.reject_idle({table + "position"}, key);
    wish.position =
        on_grid(wish.origin, settings, {file.real(key, longitudes), file.real(table + "latitude", latitudes)});
  } else if (file.length(key) == 2) {
    wish.position = file.pair(key, any_length);
  } else {
    const std::vector<double> at = file.numbers(key, {"x", "y", "z"}, any_length);
    file.reject_idle({table + "depth"}, key);
    wish = {wish.origin, {at[0], at[1]}, at[2], Datum::zero};
  }
  wish = placed(wish, file, table);
  if (file.has(table + "depth")) wish.below = file.real(table + "depth", {0, 1e7});
  return wish;
}

Wish wish_in(const formats::Csv& csv, std::size_t row, const Settings& settings) {
  Wish wish{Origin(csv.origin(row)), {}, 0, Datum::ground};
  if (csv.has("x") || csv.has("y"))
    wish.position = {csv.number(row, "x", any_length, "m"), csv.number(row, "y", any_length, "m")};
  else
    wish.position = on_grid(wish.origin, settings,
                            {csv.number(row, csv.either("longitude", "lon"), longitudes, "degrees"),
                             csv.number(row, csv.either("latitude", "lat"), latitudes, "degrees")});
  const auto gives = [&](std::string_view column) { return csv.has(column) && !csv.text(row, column).empty(); };
  if (gives("place")) {
    wish.datum = datum_called(wish.origin, csv.text(row, "place"));
  } else if (gives("z") || gives("elevation")) {
    const std::string_view column = csv.either("z", "elevation");
    if (std::isalpha(static_cast<unsigned char>(csv.text(row, column)[0])) != 0 && column == "z")
      wish.datum = datum_called(wish.origin, csv.text(row, column));
    else
      wish = {wish.origin, wish.position, (column == "z" ? 1 : -1) * csv.number(row, column, any_length, "m"),
              Datum::zero};
  }
  if (gives("depth")) wish.below = csv.number(row, "depth", {0, 1e7}, "m");
  return wish;
}

Wish wish_in(Row& row, bool in_degrees, const Settings& settings) {
  Wish wish{Origin(row.origin()), {}};
  if (in_degrees)
    wish.position = on_grid(wish.origin, settings,
                            {row.number("the longitude", longitudes), row.number("the latitude", latitudes)});
  else
    wish.position = {1000 * row.number("x in km", {-2e4, 2e4}), 1000 * row.number("y in km", {-2e4, 2e4})};
  wish.depth = 1000 * row.number("the depth in km", {-6371, 6371});
  return wish;
}

Wish placed(Wish wish, const amr::app::RunFile& file, const std::string& table) {
  if (!file.has(table + "place")) return wish;
  return {wish.origin, wish.position, 0, datum_called(Origin(file, table + "place"), file.text(table + "place")),
          wish.below};
}

}  // namespace seismic
