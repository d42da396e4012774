#include "les/site/site.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "formats/csv.hpp"
#include "formats/height_map.hpp"
#include "formats/lines.hpp"
#include "les/built_in_map.hpp"
#include "les/site/geotiff.hpp"

namespace les {
namespace {

HeightMap read_height_map(const std::filesystem::path& file) {
  const std::string bytes = formats::read_whole(file, "the height map");
  return formats::is_tiff(bytes) ? read_geotiff(file) : formats::parse_height_map(bytes, file.string());
}

using amr::app::RunFile;

class Survey {
 public:
  Survey(const RunFile& file, const Settings& settings) : file_(&file), settings_(&settings), grid_(&settings.grid) {
    const std::vector<double> origin = file.numbers_or("auto", "buildings.origin", {"x", "y"}, {-1e9, 1e9});
    std::ranges::copy(origin, site_.origin.begin());
    for (const auto& [key, is_used] : {std::pair("buildings.map", true),
                                       {"terrain.map", settings.has_terrain},
                                       {"trees.map", settings.trees.has_value()},
                                       {"surfaces.map", settings.radiation.has_value()}})
      if (is_used && file.text(key) != "none") add_map(key, origin.empty() && maps_.empty());
    if (maps_.empty()) file.reject_idle({"buildings.origin"}, "buildings.map");
  }

  Site finish() && {
    if (maps_.contains("terrain.map")) lay_ground();
    site_.roofs = site_.ground;
    if (maps_.contains("buildings.map")) raise_buildings();
    if (maps_.contains("trees.map")) plant_trees();
    if (maps_.contains("surfaces.map")) classify();
    if (settings_->has_stations) place_stations();
    return std::move(site_);
  }

 private:
  void add_map(const std::string& key, bool sets_origin) {
    const bool is_built_in = key == "buildings.map" && file_->text(key) == "built-in";
    HeightMap map =
        is_built_in ? formats::parse_height_map(built_in_map, "city.asc") : read_height_map(file_->path(key));
    for (int axis = 0; sets_origin && axis < 2; ++axis)
      site_.origin[axis] = (map.corner[axis] + map.end(axis) - grid_->size[axis]) / 2;
    for (const auto& [other_key, other] : maps_)
      if (differ_in_projection(map, other))
        file_->reject({key, other_key},
                      fmt::format("'{}' and '{}' have different systems of coordinates", key, other_key));
    if (!map.projection.empty()) site_.projection = map.projection;
    for (int axis = 0; key != "buildings.map" && axis < 2; ++axis) {
      const double first = site_.origin[axis];
      const double overlap = std::min(map.end(axis), first + grid_->size[axis]) - std::max(map.corner[axis], first);
      if (key == "terrain.map" && overlap < grid_->size[axis] / 2)
        refuse_place(key, map,
                     fmt::format("'{}' covers less than half of the domain along {}", file_->text(key), "xy"[axis]));
      if (overlap < grid_->spacing(axis) / 2)
        refuse_place(key, map, fmt::format("'{}' covers no cell of the domain", file_->text(key)));
    }
    maps_.emplace(key, std::move(map));
  }

  [[noreturn]] void refuse_place(const std::string& key, const HeightMap& map, const std::string& problem) const {
    const auto [x, y] = site_.origin;
    file_->reject(
        {key, "buildings.origin", "mesh.size", "mesh.cells"},
        fmt::format("{}. The map runs from ({}, {}) to ({}, {}), and the domain from ({}, {}) to ({}, {}). They "
                    "must overlap, and be in the same unit: metres, not degrees",
                    problem, map.corner[0], map.corner[1], map.end(0), map.end(1), x, y, x + grid_->size[0],
                    y + grid_->size[1]));
  }

  [[nodiscard]] Plan at_centres(const auto& value_at) const {
    Plan plan;
    for (int y = 0; y < grid_->cells[1]; ++y)
      for (int x = 0; x < grid_->cells[0]; ++x)
        plan.push_back(static_cast<float>(value_at(std::array{site_.origin[0] + ((x + 0.5) * grid_->spacing(0)),
                                                              site_.origin[1] + ((y + 0.5) * grid_->spacing(1))})));
    return plan;
  }

  /// A cell is solid if its centre is, so a height moves to the nearest face.
  [[nodiscard]] float on_a_face(double height) const {
    return static_cast<float>(grid_->dimensions == 2 ? height
                                                     : std::round(height / grid_->spacing(2)) * grid_->spacing(2));
  }

  void check_top(const char* key, const char* what, double height) const {
    if (grid_->dimensions == 3 && height > grid_->height() - (grid_->spacing(2) / 2))
      file_->reject(
          {key, "mesh.size"},
          fmt::format("{} of '{}' is {:.6g} high, and reaches the top of the domain at {}. Heights count from the "
                      "ground, not from the sea",
                      what, file_->text(key), height, grid_->height()));
  }

  void lay_ground() {
    Plan ground = at_centres([&](auto position) { return maps_.at("terrain.map").smooth_at(position); });
    if (std::ranges::any_of(ground, [](float height) { return std::isnan(height); }))
      file_->reject({"terrain.map"},
                    fmt::format("'{}' has no data for a part of the domain", file_->text("terrain.map")));
    const auto [lowest, highest] = std::ranges::minmax(ground);
    if (highest - lowest + settings_->street_height > grid_->height() - grid_->spacing(2))
      file_->reject({"terrain.map", "mesh.size"},
                    fmt::format("the terrain rises by {:.6g}, and reaches the top of the domain", highest - lowest));
    for (float& height : ground) height = on_a_face(height - lowest);
    if (on_a_face(highest - lowest) > 0) site_.ground = ground;
  }

  void raise_buildings() {
    const HeightMap& map = maps_.at("buildings.map");
    const std::string name = file_->text("buildings.map");
    Plan roofs = at_centres([&](auto position) { return on_a_face(map.at(position)); });
    Plan given = map.heights;
    for (float& height : given) height = std::fmax(height, 0.0F);
    const auto [lowest, tallest] = std::ranges::minmax(given);
    if (tallest == 0) return;
    if (std::ranges::max(roofs) == 0)
      refuse_place("buildings.map", map, fmt::format("no building of '{}' fills a cell", name));
    const Plan buildings = roofs;
    for (std::size_t column = 0; column < site_.ground.size(); ++column)
      roofs[column] = on_a_face(roofs[column] + site_.ground[column]);
    check_top("buildings.map", "a building", std::ranges::max(roofs));
    // One stepped building has no ground in its map either, but covers little of the domain.
    if (grid_->dimensions == 3 && lowest > 0 && lowest < tallest &&
        4 * std::ranges::count(buildings, 0) < 3 * std::ssize(roofs))
      file_->reject(
          {"buildings.map"},
          fmt::format("the lowest point of '{}' is {} high, so it has no ground. Heights must be in metres above "
                      "the ground, not above the sea",
                      name, lowest));
    check_inflow(buildings);
    site_.roofs = roofs;
  }

  /// The air that entered a courtyard there could not leave.
  void check_inflow(const Plan& buildings) const {
    for (int axis = 0; axis < 2; ++axis) {
      const int sense = settings_->sides.through[axis];
      std::array cell{0, 0};
      cell[axis] = sense > 0 ? 0 : grid_->cells[axis] - 1;
      for (int& along = cell[1 - axis]; sense != 0 && along < grid_->cells[1 - axis]; ++along)
        if (buildings[(static_cast<std::size_t>(cell[1]) * grid_->cells[0]) + cell[0]] > 0)
          file_->reject(
              {"buildings.map", "buildings.origin", "mesh.size", "sides.x", "sides.y", "wind.velocity"},
              fmt::format("the inflow at {} = {} cuts a building of '{}', at {} = {:.6g}. Leave open ground there, "
                          "with 'buildings.origin' or a longer 'mesh.size'",
                          "xy"[axis], sense > 0 ? 0 : grid_->size[axis], file_->text("buildings.map"), "yx"[axis],
                          (along + 0.5) * grid_ -> spacing(1 - axis)));
    }
  }

  void plant_trees() {
    site_.trees = at_centres([&](auto position) { return on_a_face(maps_.at("trees.map").at(position)); });
    for (std::size_t column = 0; float& height : site_.trees) {
      if (value_in(site_.roofs, column) > value_in(site_.ground, column)) height = 0;
      check_top("trees.map", "a tree", value_in(site_.roofs, column++) + height);
    }
  }

  void classify() {
    const HeightMap& map = maps_.at("surfaces.map");
    for (const float value : map.heights)
      if (value < 0 || value > material_names.size() || value > std::floor(value))
        file_->reject(
            {"surfaces.map"},
            fmt::format("'{}' holds {}, but the classes are 1 for asphalt, 2 for grass, 3 for water, 4 for roof "
                        "and 5 for wall",
                        file_->text("surfaces.map"), value));
    site_.classes = at_centres([&](auto position) { return map.at(position); });
  }

  void place_stations() {
    const std::filesystem::path path = file_->path("stations.file");
    const formats::Csv table(formats::read_whole(path, "the stations"), path.string(),
                             {"name", "x", "y", "easting", "northing", "height"});
    const bool is_on_map = table.either("x", "easting") == "easting";
    std::set<std::string> names;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const std::string& name = table.text(row, "name");
      if (name.empty() || !names.insert(name).second) table.fail(row, "each station needs a name of its own");
      for (const int axis : {0, 1}) {
        const double first = is_on_map ? site_.origin[axis] : 0;
        const char* key = (is_on_map ? std::array{"easting", "northing"} : std::array{"x", "y"})[axis];
        site_.stations.push_back(
            std::min(table.number(row, key, {first, first + grid_->size[axis]}, "m") - first, grid_->size[axis]));
      }
      const std::size_t column = grid_->column_at(site_.stations.end()[-2], site_.stations.back());
      const double ground = value_in(site_.ground, column);
      const double roof = value_in(site_.roofs, column);
      const double height = ground + table.number(row, "height", {0, grid_->height() - ground}, "m");
      if (height < roof)
        table.fail(row, fmt::format("'{}' is inside a building that is {:.6g} m high", name, roof - ground));
      site_.stations.push_back(std::max(height, roof + (grid_->spacing(2) / 2)));
      site_.station_names += name + '\n';
    }
  }

  const RunFile* file_;
  const Settings* settings_;
  const Grid* grid_;
  std::map<std::string, HeightMap> maps_;
  Site site_;
};

}  // namespace

std::vector<amr::Kept> Site::kept(const Settings& settings) {
  std::vector<amr::Kept> list{{"roofs", roofs}};
  if (settings.has_terrain) list.emplace_back("ground", ground);
  if (settings.trees) list.emplace_back("trees", trees);
  if (settings.radiation)
    list.insert(list.end(), {{"classes", classes}, {"origin", origin}, {"projection", projection}});
  if (settings.has_stations) list.insert(list.end(), {{"stations", stations}, {"station names", station_names}});
  return list;
}

Site read_site(const RunFile& file, const Settings& settings) { return Survey(file, settings).finish(); }

}  // namespace les
